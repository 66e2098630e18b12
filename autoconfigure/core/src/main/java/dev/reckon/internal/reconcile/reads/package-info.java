/**
 * The feeds of one reconciler, and the reads of a pass, which are tracked.
 *
 * <p>The lock of {@code ReconcilerFeeds} is held while a feed is opened or closed. {@code Unlabelled} holds one for
 * each kind and namespace during its request, whose answer all who wait then share.
 */
@NullMarked
package dev.reckon.internal.reconcile.reads;

import org.jspecify.annotations.NullMarked;
