package dev.reckon.internal.cache;

/** Hears of watches as they start and end. A resource is named as RBAC names it. */
public interface WatchListener {
    /** Why a watch had to be opened again. */
    enum End {
        CLOSED,
        EXPIRED,
        SILENT,
        ERROR
    }

    void watchStarted(String resource);

    void watchEnded(String resource, End reason);
}
