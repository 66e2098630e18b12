package dev.reckon.internal.decide;

/** When a declared child is built and applied. */
public enum Mode {
    ALWAYS,
    WHILE_NEEDS_ARE_READY,
    ONCE,
    RUN_ONCE,
    /**
     * A Pod of a roll. Admission may have rewritten its spec, and a changed image would restart it at once, so it is
     * only ever created.
     */
    MEMBER;

    /** Returns whether the declaration may be built, to be compared with what exists. */
    public boolean isBuildable(boolean needsAreReady) {
        return this == ALWAYS || this == MEMBER || (this == WHILE_NEEDS_ARE_READY && needsAreReady);
    }

    public boolean isNeverUpdated() {
        return this == ONCE || this == RUN_ONCE || this == MEMBER;
    }
}
