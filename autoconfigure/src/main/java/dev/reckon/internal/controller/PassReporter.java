package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.ResourceHistory;
import dev.reckon.internal.reconcile.Binding;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Backoff;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import dev.reckon.internal.view.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What follows from a pass: its entry in the ledger, its log line and Event, the loop check, and the next pass. */
final class PassReporter {
    private static final Logger LOG = LoggerFactory.getLogger(PassReporter.class);
    private static final int MOST_WRITES = 50;

    private final Binding binding;
    private final Dispatcher dispatcher;
    private final Clocks clocks;
    private final RequeuePolicy requeuePolicy;
    // Guarded by the dispatcher's lock.
    private final Set<ResourceState> guarded = new HashSet<>();

    PassReporter(Binding binding, Dispatcher dispatcher, Backoff backoff) {
        this.binding = binding;
        this.dispatcher = dispatcher;
        this.clocks = binding.cluster().clocks();
        this.requeuePolicy = new RequeuePolicy(backoff, binding.cluster().health());
    }

    /** The outcome is null if the pass could not even begin. */
    void conclude(ActivePass run, Instant startedAt, Verdict verdict, @Nullable PassOutcome outcome) {
        long nanos = clocks.nanos() - run.startedAt;
        ResourceState resource = run.resource;
        List<WriteResult> results = outcome == null ? List.of() : outcome.results();
        List<Cause> causes = causes(run.work);
        if (!run.isClosedEarly()) {
            announce(run.primary, verdict, !verdict.message().equals(resource.entry.message()));
        }
        long generation = (outcome == null ? run.primary : outcome.accounted()).generation();
        resource.entry.finished(
                new ResourceHistory.Report(
                        startedAt, nanos, verdict.result(), verdict.message(), causes, writes(results)),
                verdict.state(),
                generation);
        Loop found = dispatcher.locked(() -> {
            Loop before = loopOf(resource);
            if (!resource.retired && resource.term == dispatcher.term()) {
                RequeuePolicy.Plan plan = requeuePolicy.after(
                        resource, verdict, outcome == null ? null : outcome.requeueAfter(), run.edited);
                follow(resource, guard(run, results, plan), verdict.retry() != Verdict.Retry.AS_TOLD);
            }
            if (verdict.isRequestFailure() || verdict.state() == null) {
                // The pass may not have got as far as looking for them.
                resource.vanished = run.assignment.vanished();
            }
            dispatcher.change(() -> dispatcher.release(run, outcome));
            return before == null ? loopOf(resource) : null;
        });
        if (found != null) {
            LOG.warn("Slowing down {}. {}", run.primary, found.message());
            binding.events()
                    .raise(binding.spec().name(), run.primary, true, "LoopDetected", Texts.shorten(found.message()));
        }
    }

    /** Logs a failure and raises its Event. A repeated one is logged once. */
    void announce(StoredObject primary, Verdict verdict, boolean isNew) {
        boolean outage = (verdict.isRequestFailure() || verdict.retry() == Verdict.Retry.SOON)
                && binding.cluster().health().isUnsettled();
        Throwable failure = verdict.failure();
        if (verdict.state() == State.FAILED && !outage) {
            binding.events().raise(binding.spec().name(), primary, true, verdict.reason(), verdict.message());
            if (isNew && verdict.reason().equals("Error")) {
                LOG.error("The pass for {} failed, and will be retried: {}", primary, verdict.message(), failure);
            } else if (isNew) {
                LOG.warn("{} is not ready. {}", primary, verdict.message());
            }
        } else if (verdict.result() == PassView.Result.WAITING && isNew) {
            binding.events().raise(binding.spec().name(), primary, false, verdict.reason(), verdict.message());
        }
        if (LOG.isDebugEnabled()) {
            LOG.debug("The pass for {} ended with {}. {}", primary, Texts.lower(verdict.result()), verdict.message());
        }
    }

    /** Lowers the flag of loops that have ended. The caller holds the dispatcher's lock. */
    void expireLoops() {
        for (ResourceState resource : List.copyOf(guarded)) {
            if (resource.retired
                    || resource.guard == null
                    || (!resource.isRunning() && resource.guard.isOver(clocks.nanos()))) {
                guarded.remove(resource);
                resource.guard = null;
                resource.entry.loop(null);
            }
        }
    }

    private RequeuePolicy.Plan guard(ActivePass run, List<WriteResult> results, RequeuePolicy.Plan plan) {
        ResourceState resource = run.resource;
        if (run.edited) {
            // Writes that follow an edit prove no loop, unless they go to the spec: there, a rival's move is an edit
            // too.
            boolean writesSpec = results.stream()
                    .anyMatch(each -> each.ref().equals(resource.ref)
                            && each.kind().equals(run.primary.kind())
                            && each.paths().stream().anyMatch(LoopGuard::isContent));
            if (resource.guard != null) {
                resource.guard = null;
                resource.entry.loop(null);
            }
            if (!writesSpec) {
                return plan;
            }
        }
        if (resource.guard == null && results.stream().noneMatch(WriteResult::isChange)) {
            return plan;
        }
        LoopGuard guard = resource.guard != null
                ? resource.guard
                : new LoopGuard(Marks.manager(binding.spec().name()));
        resource.guard = guard;
        guarded.add(resource);
        Duration hold = guard.after(results, run.work.causes(), clocks.nanos(), clocks.now());
        resource.entry.loop(guard.loop());
        return plan.heldFor(hold).orSooner(RequeueReason.PROBE, guard.wantsProbe() ? Duration.ZERO : null);
    }

    private void follow(ResourceState resource, RequeuePolicy.Plan plan, boolean editsLiftHold) {
        long now = clocks.nanos();
        resource.throttled = !plan.hold().isZero() && editsLiftHold;
        if (!plan.hold().isZero()) {
            dispatcher.queue.hold(resource.ref, now + plan.hold().toNanos(), now);
        }
        if (plan.reason() != null) {
            dispatcher.queue.addAt(
                    resource.ref,
                    Trigger.of(Cause.Type.valueOf(plan.reason().name())),
                    now + plan.delay().toNanos(),
                    now);
            resource.entry.requeued(plan.reason(), Collections.max(List.of(plan.delay(), plan.hold())));
        }
    }

    private static @Nullable Loop loopOf(ResourceState resource) {
        return resource.guard == null ? null : resource.guard.loop();
    }

    private static List<Cause> causes(WorkQueue.Work<Ref, Trigger> work) {
        List<Cause> causes = new ArrayList<>();
        work.causes().forEach(trigger -> causes.add(trigger.describe()));
        if (work.more() > 0) {
            causes.add(Cause.of(Cause.Type.MORE, work.more() + " more"));
        }
        return List.copyOf(causes);
    }

    private static List<Write> writes(List<WriteResult> results) {
        List<Write> writes = new ArrayList<>();
        for (WriteResult write : results) {
            // In a long list, the writes that were not needed make room first.
            if (results.size() <= MOST_WRITES || write.outcome() != Write.Outcome.SKIPPED) {
                writes.add(write.view());
            }
        }
        return List.copyOf(writes.subList(Math.max(0, writes.size() - MOST_WRITES), writes.size()));
    }
}
