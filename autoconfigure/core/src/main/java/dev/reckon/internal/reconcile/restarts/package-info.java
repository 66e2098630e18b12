/**
 * The staged restarts, which keep a new operator version from restarting all services at once.
 *
 * <p>A place is a condition on the primary, stored before the write that needs it, so it outlasts a failover.
 * {@code RestartPlaces} counts those conditions under one lock, and makes no request under it. A dry run shows whether
 * a write would restart Pods.
 */
@NullMarked
package dev.reckon.internal.reconcile.restarts;

import org.jspecify.annotations.NullMarked;
