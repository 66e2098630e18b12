/** Turns changes into passes: what wakes a primary, who runs it, and what follows. */
@NullMarked
package dev.reckon.internal.control;

import org.jspecify.annotations.NullMarked;
