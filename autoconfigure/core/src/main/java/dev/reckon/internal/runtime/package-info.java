/** Builds, starts and stops the engine, and offers its beans and the official informer types. */
@NullMarked
package dev.reckon.internal.runtime;

import org.jspecify.annotations.NullMarked;
