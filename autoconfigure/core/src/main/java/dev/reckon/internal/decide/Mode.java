package dev.reckon.internal.decide;

/** When a declared child is built and applied. */
public enum Mode {
    ALWAYS,
    WHILE_NEEDS_ARE_READY,
    ONCE,
    RUN_ONCE;

    /** Returns whether the declaration may be built, to be compared with what exists. */
    public boolean isBuildable(boolean needsAreReady) {
        return this == ALWAYS || (this == WHILE_NEEDS_ARE_READY && needsAreReady);
    }

    boolean isNeverUpdated() {
        return this == ONCE || this == RUN_ONCE;
    }
}
