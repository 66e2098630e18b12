/**
 * Decides when each resource gets a pass: its state, the queue, the requeue policy and the workers.
 *
 * <p>An event of the primary is compared with what the last pass saw and wrote, and not with the store, because a
 * replayed write carries someone else's change. An event of another object is an echo only for the primary that wrote
 * it, and only if it leads from the locked version to the written one. Events that arrive during a pass are judged when
 * it ends, since they can overtake the replies.
 *
 * <p>The locks here are held for memory only. Those of {@code Stores}, {@code ReconcilerFeeds}, {@code OwnWrites},
 * {@code ActivePass} and the history may be taken under that of a {@code Dispatcher}, and never the reverse.
 *
 * <p>The official client's delaying queue (27.0.1) is not used, because it drops items past 1,000 timers, and its
 * backoff wraps round.
 */
@NullMarked
package dev.reckon.internal.controller;

import org.jspecify.annotations.NullMarked;
