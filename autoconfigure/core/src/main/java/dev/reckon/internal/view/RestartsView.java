package dev.reckon.internal.view;

import java.time.Instant;
import java.util.List;

/**
 * The staged restarts.
 *
 * @param limit 0 if restarts are not staged
 * @param restarting the resources that hold a place, the oldest first
 */
public record RestartsView(int limit, List<Place> restarting, int queued) {
    /** A resource whose Pods are being restarted. */
    public record Place(String reconciler, String namespace, String name, Instant since) {}
}
