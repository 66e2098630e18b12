package dev.reckon.internal.reconcile.outside;

/** Whether a pass may run those parts of a reconciler that change something outside the cluster. */
public enum Effects {
    RUN,
    /**
     * Its writes are not real, so it runs no hook of a roll, no supplier of a {@code once} child, and nothing that
     * reaches the outside.
     */
    SKIP,
    /** As {@link #SKIP}, and its writes go nowhere, so that no read shows them. */
    REPLAY
}
