package dev.reckon.internal.reconcile.children;

/** Whether a pass may run those parts of a reconciler that change something outside the cluster. */
public enum Effects {
    RUN,
    /** Its writes are not real, so it calls no hook of a roll and no call of {@code remember}. */
    SKIP
}
