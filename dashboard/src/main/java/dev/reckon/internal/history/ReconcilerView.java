package dev.reckon.internal.history;

import dev.reckon.internal.view.State;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One reconciler's totals since start-up.
 *
 * @param resources how many resources are in each state
 * @param loaded whether its resources have been listed, so that none means none
 * @param activity the last five minutes in steps of five seconds, oldest first
 */
public record ReconcilerView(
        String name,
        String kind,
        Map<State, Integer> resources,
        int queueDepth,
        int busyWorkers,
        int workers,
        long reconciles,
        long conflicts,
        long requeues,
        List<Activity> activity,
        boolean loaded) {

    /** What happened in the five seconds from {@code at}. */
    public record Activity(Instant at, int reconciles, int conflicts, int requeues) {}
}
