package dev.reckon.internal.view;

/** How a pass ended. */
public enum Result {
    SUCCESS,
    WAITING,
    /** The resource changed under the pass, whose remaining writes were dropped. */
    CONFLICT,
    ERROR,
    TERMINAL,
    TIMEOUT
}
