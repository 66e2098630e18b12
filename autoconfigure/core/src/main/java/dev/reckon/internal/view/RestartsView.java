package dev.reckon.internal.view;

import java.time.Instant;
import java.util.List;

/**
 * The staged restarts.
 *
 * @param limit 0 if restarts are not staged
 * @param restarting the resources that hold a place, the oldest first
 * @param queue the first of those that wait for one
 * @param done how many need no restart, or have had it; 0 unless a restart is under way or due
 */
public record RestartsView(int limit, List<Place> restarting, int queued, List<Place> queue, int done) {
    /**
     * A resource whose Pods are being restarted, or wait for that.
     *
     * @param message why it is not ready; may be empty
     */
    public record Place(String reconciler, String namespace, String name, Instant since, String message) {}
}
