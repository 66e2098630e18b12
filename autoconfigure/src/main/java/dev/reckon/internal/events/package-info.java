/** Kubernetes Events, sent in the background and merged when they repeat. */
@NullMarked
package dev.reckon.internal.events;

import org.jspecify.annotations.NullMarked;
