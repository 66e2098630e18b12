/** Time, threads and small data structures that every stage uses. */
@NullMarked
package dev.reckon.internal.support;

import org.jspecify.annotations.NullMarked;
