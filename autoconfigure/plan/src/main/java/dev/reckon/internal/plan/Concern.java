package dev.reckon.internal.plan;

/** What a plan can be asked to fail on. */
public enum Concern {
    CHANGES,
    DELETIONS,
    RESTARTS
}
