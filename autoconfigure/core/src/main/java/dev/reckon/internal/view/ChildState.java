package dev.reckon.internal.view;

/** Where a child stands. */
public enum ChildState {
    READY,
    /** It exists, and is not ready yet. */
    WAITING,
    /** Its creation or update waits, because what it needs is not ready. */
    HELD,
    /** It failed, the server refused it, or a foreign object has its name. */
    FAILED,
    DELETING,
    /** It is no longer declared, and is kept; the message says why. */
    LEFT_OVER,
    /** It was made with {@code create}, so it is not declared. */
    CREATED,
    /** It has gone since the last pass. */
    MISSING,
    /** The last pass ended before it, or it has changed since. */
    NOT_LOOKED_AT
}
