/** The Page operator on Java Operator SDK. */
@NullMarked
package dev.reckon.benchmark.josdk;

import org.jspecify.annotations.NullMarked;
