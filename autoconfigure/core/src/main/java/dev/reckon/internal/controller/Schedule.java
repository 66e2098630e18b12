package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.TokenBucket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When each primary of one reconciler gets its pass: the queue, and the limits on its pace. Guarded by the dispatcher.
 */
final class Schedule {
    private final WorkQueue<Ref, Trigger> queue = new WorkQueue<>(Ref::namespace, Trigger::type, Trigger::subject);
    private final TokenBucket retries;
    private final TokenBucket passes;
    private final long debounce;
    private final Clocks clocks;
    // When each failing primary may be retried within the budget. It keeps that time, however often changes make it
    // fail meanwhile.
    private final Map<Ref, Long> retryAt = new HashMap<>();

    Schedule(Settings.Tuning tuning, Clocks clocks) {
        this.retries =
                new TokenBucket(tuning.retries().perSecond(), tuning.retries().burst());
        this.passes =
                new TokenBucket(tuning.passes().perSecond(), tuning.passes().burst());
        this.debounce = tuning.debounce().toNanos();
        this.clocks = clocks;
    }

    void add(Ref ref, Trigger trigger, WorkQueue.Priority priority) {
        queue.add(ref, trigger, priority, now());
    }

    /** Adds the pass for a change. */
    void admit(ResourceState resource, Change change, boolean edit) {
        long now = now();
        if (edit && resource.endSlowDown()) {
            queue.hold(resource.ref(), 0, now);
        }
        if (debounce > 0) {
            queue.gather(resource.ref(), now + debounce, now);
        }
        queue.addAt(resource.ref(), Trigger.of(change), resource.admit(change, edit, now), now);
        long due = queue.dueAt(resource.ref());
        if (due > now && !resource.isRunning()) {
            resource.listener().delayed(Duration.ofNanos(due - now));
        }
    }

    /** Lets a resource that is slowed down for a loop have its next pass at once. */
    void hurry(ResourceState resource) {
        if (resource.loop() != null && resource.endSlowDown()) {
            queue.hold(resource.ref(), 0, now());
        }
    }

    /** Adds what is to follow a pass. */
    void follow(ResourceState resource, RequeuePolicy.Plan plan, Verdict verdict) {
        long now = now();
        Ref ref = resource.ref();
        long due = now + plan.delay().toNanos();
        if (verdict.isReconcilerError() || verdict.retry() == Verdict.Retry.AS_ASKED) {
            due = Math.max(due, retryAt.compute(ref, (same, at) -> at != null && at > now ? at : retries.take(now)));
        } else {
            retryAt.remove(ref);
        }
        if (!plan.hold().isZero()) {
            queue.hold(ref, now + plan.hold().toNanos(), now);
        }
        if (plan.reason() != null) {
            queue.addAt(ref, Trigger.of(plan.reason()), due, now);
            resource.listener()
                    .requeued(
                            plan.reason(),
                            Duration.ofNanos(Math.max(due - now, plan.hold().toNanos())));
        }
    }

    WorkQueue.@Nullable Work<Ref, Trigger> take() {
        long now = now();
        WorkQueue.Work<Ref, Trigger> work = passes.nextAt(now) > now ? null : queue.take(now);
        if (work != null) {
            passes.take(now);
        }
        return work;
    }

    void done(Ref ref) {
        queue.done(ref, now());
    }

    /** Returns how long it is until {@link #take} may have work, or {@link Long#MAX_VALUE}. */
    long nanosUntilWork() {
        long now = now();
        long at = queue.depth(now) > 0 ? passes.nextAt(now) : queue.nextAlarm();
        return at == Long.MAX_VALUE ? at : at - now;
    }

    void clear(Ref ref) {
        queue.clear(ref, now());
        retryAt.remove(ref);
    }

    /** Makes all retries due, whatever their budget. */
    void retryNow() {
        queue.expedite(trigger -> trigger.type() == Trigger.Type.RETRY, now());
    }

    int depth() {
        return queue.depth(now());
    }

    private long now() {
        return clocks.timerNanos();
    }
}
