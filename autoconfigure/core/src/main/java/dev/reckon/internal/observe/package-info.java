/** Metrics and Events. It listens, and the engine reads nothing back from it. */
@NullMarked
package dev.reckon.internal.observe;

import org.jspecify.annotations.NullMarked;
