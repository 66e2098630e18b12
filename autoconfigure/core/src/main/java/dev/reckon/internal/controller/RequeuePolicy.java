package dev.reckon.internal.controller;

import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Backoff;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.Result;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when a resource gets its next pass, and how long it must wait even if something changes. */
final class RequeuePolicy {
    private static final Backoff POLL = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    private static final Backoff CONFLICTS = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
    private static final int FREE_CONFLICTS = 2;
    // Leaves time for the passes themselves, so that all is well within about 10 s of a cure.
    private static final Duration SOON = Duration.ofSeconds(8);
    private static final Duration WHILE_SERVER_STARTS = Duration.ofSeconds(2);

    /**
     * What follows a pass.
     *
     * @param reason null if no pass is due
     */
    record Plan(@Nullable RequeueReason reason, Duration delay, Duration hold) {
        Plan orSooner(RequeueReason other, @Nullable Duration otherDelay) {
            return otherDelay != null && (reason == null || otherDelay.compareTo(delay) < 0)
                    ? new Plan(other, otherDelay, hold)
                    : this;
        }

        Plan heldFor(Duration other) {
            return other.compareTo(hold) > 0 ? new Plan(reason, delay, other) : this;
        }
    }

    /** How many passes in a row have ended in each way. An edit starts the count again. */
    record Attempts(int failures, int conflicts, int polls) {
        static final Attempts NONE = new Attempts(0, 0, 0);

        /** @param newReason whether the pass waits for something else than the one before it */
        Attempts after(Verdict.Retry retry, boolean edited, boolean newReason) {
            return switch (retry) {
                case NONE -> NONE;
                case POLL -> new Attempts(0, 0, edited || newReason ? 1 : polls + 1);
                case AT_ONCE -> new Attempts(failures, edited ? 1 : conflicts + 1, 0);
                case BACKOFF, SOON, AS_TOLD, AS_ASKED -> new Attempts(edited ? 1 : failures + 1, 0, 0);
            };
        }

        boolean hasFailed() {
            return failures > 0 || conflicts > 0;
        }
    }

    private final Backoff backoff;
    private final ApiHealth health;

    RequeuePolicy(Backoff backoff, ApiHealth health) {
        this.backoff = backoff;
        this.health = health;
    }

    Plan after(Attempts attempts, Verdict verdict, @Nullable PassOutcome outcome) {
        Verdict.Retry retry = verdict.retry();
        Plan plan = switch (retry) {
            case NONE -> new Plan(null, Duration.ZERO, Duration.ZERO);
            case POLL -> new Plan(RequeueReason.WAITING, POLL.after(attempts.polls()), Duration.ZERO);
            case AT_ONCE -> {
                int excess = attempts.conflicts() - FREE_CONFLICTS;
                yield new Plan(
                        RequeueReason.CONFLICT, Duration.ZERO, excess > 0 ? CONFLICTS.after(excess) : Duration.ZERO);
            }
            case AS_ASKED -> new Plan(RequeueReason.RETRY, verdict.atLeast(), verdict.atLeast());
            case BACKOFF, SOON, AS_TOLD ->
                new Plan(
                        RequeueReason.RETRY,
                        retryDelay(attempts, verdict),
                        retry == Verdict.Retry.AS_TOLD ? verdict.atLeast() : Duration.ZERO);
        };
        // After a failure, requeueAfter is ignored, or a short one would defeat the backoff.
        return outcome != null && verdict.failure() == null && verdict.result() != Result.TIMEOUT
                ? plan.orSooner(
                        outcome.requeueWasAsked() ? RequeueReason.TIMER : RequeueReason.WAITING, outcome.requeueAfter())
                : plan;
    }

    private Duration retryDelay(Attempts attempts, Verdict verdict) {
        Duration delay = backoff.after(attempts.failures());
        if (verdict.isRequestFailure() && health.isUnsettled() && !health.isOutage()) {
            delay = Collections.min(List.of(delay, WHILE_SERVER_STARTS));
        } else if (verdict.retry() == Verdict.Retry.SOON) {
            delay = Collections.min(List.of(delay, SOON));
        }
        return Collections.max(List.of(delay, verdict.atLeast()));
    }
}
