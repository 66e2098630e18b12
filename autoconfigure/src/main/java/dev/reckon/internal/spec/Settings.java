package dev.reckon.internal.spec;

import dev.reckon.Ref;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.support.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine's configuration, with every default filled in.
 *
 * @param namespaces empty for all
 * @param shard narrows the primaries of every reconciler
 * @param election null without leader election
 */
public record Settings(
        List<String> namespaces,
        LabelSelector shard,
        Duration requestTimeout,
        Duration watchTimeout,
        Duration shutdownTimeout,
        boolean failFast,
        boolean events,
        History history,
        @Nullable Election election,
        Map<OperatorSpec, Tuning> reconcilers) {
    /** What can differ between reconcilers. */
    public record Tuning(int workers, Duration passTimeout, Duration resync, Backoff backoff) {}

    /** How many passes the history keeps, and for how long it keeps a deleted resource. */
    public record History(int perResource, int total, Duration keepDeleted) {}

    /** The Lease and its timings. */
    public record Election(
            Ref lease, String identity, Duration leaseDuration, Duration renewDeadline, Duration retryPeriod) {}
}
