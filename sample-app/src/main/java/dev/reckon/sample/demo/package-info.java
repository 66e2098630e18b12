/** The profile {@code demo}: a local control plane, and enough trouble on it to keep the dashboard busy. */
@NullMarked
package dev.reckon.sample.demo;

import org.jspecify.annotations.NullMarked;
