/** One cluster as a unit: its transport, discovery, caches and health, and the writes that go to it. */
@NullMarked
package dev.reckon.internal.cluster;

import org.jspecify.annotations.NullMarked;
