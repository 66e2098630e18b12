/**
 * Time, threads and small data structures that every stage uses.
 *
 * <p>A thread whose job throws logs that and runs the job again, unless it is out of memory.
 */
@NullMarked
package dev.reckon.internal.support;

import org.jspecify.annotations.NullMarked;
