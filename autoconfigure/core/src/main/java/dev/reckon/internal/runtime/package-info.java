/**
 * Builds, starts and stops the engine, and offers its beans.
 *
 * <p>The lock of {@code Engine} is held for all of starting, planning and stopping. Its semaphore guards nothing, and
 * only wakes a thread.
 */
@NullMarked
package dev.reckon.internal.runtime;

import org.jspecify.annotations.NullMarked;
