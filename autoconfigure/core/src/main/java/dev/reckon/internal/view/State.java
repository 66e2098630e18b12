package dev.reckon.internal.view;

/** Where a resource stands, the most troubled first. */
public enum State {
    /** Its pass has timed out and has not returned. */
    STUCK,
    /** It is slowed down, because its writes do not settle. */
    LOOPING,
    FAILED,
    WAITING,
    DELETING,
    PAUSED,
    /** It has had no pass on this replica yet, and with an election, its conditions tell of none either. */
    PENDING,
    READY,
    /** The reconciler does not handle it. */
    IGNORED,
    /** It is gone, and its entry will expire. */
    DELETED
}
