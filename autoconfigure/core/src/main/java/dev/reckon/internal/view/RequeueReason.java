package dev.reckon.internal.view;

/** Why a pass scheduled another. */
public enum RequeueReason {
    /** The reconciler asked for it. */
    TIMER,
    /** The pass failed. */
    RETRY,
    /** The resource changed under the pass. */
    CONFLICT,
    /** The reconciler, or Reckon, waits for something that no watch reports. */
    WAITING,
    /** The loop breaker checks whether the output is stable. */
    PROBE
}
