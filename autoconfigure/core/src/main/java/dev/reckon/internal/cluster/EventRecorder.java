package dev.reckon.internal.cluster;

import dev.reckon.internal.model.StoredObject;

/** Raises Kubernetes Events for one reconciler. It never blocks and never throws. */
@FunctionalInterface
public interface EventRecorder {
    void raise(StoredObject subject, boolean warning, String reason, String message);
}
