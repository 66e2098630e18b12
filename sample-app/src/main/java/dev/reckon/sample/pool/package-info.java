/** Children with generated names, counted the naive way. */
@NullMarked
package dev.reckon.sample.pool;

import org.jspecify.annotations.NullMarked;
