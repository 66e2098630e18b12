/** Which resource gets a pass next, and when. */
@NullMarked
package dev.reckon.internal.queue;

import org.jspecify.annotations.NullMarked;
