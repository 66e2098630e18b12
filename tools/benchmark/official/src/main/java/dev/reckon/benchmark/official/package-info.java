/** A hand-written controller on the official client, and a bare client. */
@NullMarked
package dev.reckon.benchmark.official;

import org.jspecify.annotations.NullMarked;
