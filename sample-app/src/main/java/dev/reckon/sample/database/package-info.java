/** Ordered children, and values that the server rewrites. */
@NullMarked
package dev.reckon.sample.database;

import org.jspecify.annotations.NullMarked;
