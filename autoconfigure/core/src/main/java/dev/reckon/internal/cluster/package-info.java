/**
 * One cluster as a unit: its transport, discovery, caches and health, and the writes that go to it.
 *
 * <p>{@code SharedRefusals} holds one lock for each cause during its probe, whose answer all who wait then share.
 */
@NullMarked
package dev.reckon.internal.cluster;

import org.jspecify.annotations.NullMarked;
