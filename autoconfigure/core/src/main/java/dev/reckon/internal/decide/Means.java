package dev.reckon.internal.decide;

/** How an object is made to go. */
public enum Means {
    /** A deletion, which the garbage collector extends to what the object owns. */
    DELETE,
    /** A deletion that leaves what the object owns, for its replacement to take over. */
    ORPHAN,
    /** The eviction of a Pod, which the server refuses if it would break a disruption budget. */
    EVICT
}
