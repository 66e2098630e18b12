package dev.reckon.internal.runtime;

import org.jspecify.annotations.Nullable;

/** Something that runs beside the reconcilers, for as long as the engine does. */
public interface Extension {
    /** Called after the caches have been started, and before the first pass. It may write from then on. */
    void start();

    /** Called after the last pass, also if it was never started. */
    default void stop() {}

    /** Returns why it keeps the replica from being ready, if it does. */
    default @Nullable String obstacle() {
        return null;
    }
}
