/**
 * The gate, and the facts and decisions that the rules of all features share. Nothing here has a client, cache, clock,
 * lock or log.
 */
@NullMarked
package dev.reckon.internal.decide;

import org.jspecify.annotations.NullMarked;
