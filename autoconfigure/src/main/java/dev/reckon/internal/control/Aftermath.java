package dev.reckon.internal.control;

import dev.reckon.Ref;
import dev.reckon.internal.json.Marks;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.ledger.Entry;
import dev.reckon.internal.pass.Binding;
import dev.reckon.internal.pass.Outcome;
import dev.reckon.internal.pass.Verdict;
import dev.reckon.internal.queue.Schedule;
import dev.reckon.internal.support.Backoff;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import dev.reckon.internal.view.Write;
import dev.reckon.internal.write.Receipt;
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
final class Aftermath {
    private static final Logger LOG = LoggerFactory.getLogger(Aftermath.class);
    private static final int MOST_WRITES = 50;

    private final Binding binding;
    private final Dispatcher dispatcher;
    private final Clocks clocks;
    private final Pacing pacing;
    // Guarded by the dispatcher's lock.
    private final Set<Tracked> guarded = new HashSet<>();

    Aftermath(Binding binding, Dispatcher dispatcher, Backoff backoff) {
        this.binding = binding;
        this.dispatcher = dispatcher;
        this.clocks = binding.access().clocks();
        this.pacing = new Pacing(backoff, binding.access().wire().trouble());
    }

    /** The outcome is null if the pass could not even begin. */
    void conclude(Run run, Instant startedAt, Verdict verdict, @Nullable Outcome outcome) {
        long nanos = clocks.nanos() - run.startedAt;
        Tracked tracked = run.tracked;
        List<Receipt> receipts = outcome == null ? List.of() : outcome.receipts();
        List<Cause> causes = causes(run.work);
        if (!run.isClosedEarly()) {
            announce(run.primary, verdict, !verdict.message().equals(tracked.entry.message()));
        }
        long generation = (outcome == null ? run.primary : outcome.accounted()).generation();
        tracked.entry.finished(
                new Entry.Report(startedAt, nanos, verdict.result(), verdict.message(), causes, writes(receipts)),
                verdict.state(),
                generation);
        Loop found = dispatcher.locked(() -> {
            Loop before = loopOf(tracked);
            if (!tracked.retired && tracked.term == dispatcher.term()) {
                Pacing.Plan plan =
                        pacing.after(tracked, verdict, outcome == null ? null : outcome.requeueAfter(), run.edited);
                follow(tracked, guard(run, receipts, causes, plan), verdict.retry() != Verdict.Retry.AS_TOLD);
            }
            if (verdict.isRequestFailure() || verdict.state() == null) {
                // The pass may not have got as far as looking for them.
                tracked.vanished = run.assignment.vanished();
            }
            dispatcher.change(() -> dispatcher.release(run, outcome));
            return before == null ? loopOf(tracked) : null;
        });
        if (found != null) {
            LOG.warn("Slowing down {}. {}", run.primary, found.message());
            binding.events()
                    .raise(binding.spec().name(), run.primary, true, "LoopDetected", Texts.shorten(found.message()));
        }
    }

    /** Logs a failure and raises its Event. A repeated one is logged once. */
    void announce(Raw primary, Verdict verdict, boolean isNew) {
        boolean outage = (verdict.isRequestFailure() || verdict.retry() == Verdict.Retry.SOON)
                && binding.access().wire().trouble().isUnsettled();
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
        for (Tracked tracked : List.copyOf(guarded)) {
            if (tracked.retired
                    || tracked.guard == null
                    || (!tracked.isRunning() && tracked.guard.isOver(clocks.nanos()))) {
                guarded.remove(tracked);
                tracked.guard = null;
                tracked.entry.loop(null);
            }
        }
    }

    private Pacing.Plan guard(Run run, List<Receipt> receipts, List<Cause> causes, Pacing.Plan plan) {
        Tracked tracked = run.tracked;
        if (run.edited) {
            // Writes that follow an edit prove no loop, unless they go to the spec: there, a rival's move is an edit
            // too.
            boolean writesSpec = receipts.stream()
                    .anyMatch(each -> each.ref().equals(tracked.ref)
                            && each.kind().equals(run.primary.kind())
                            && each.paths().stream().anyMatch(LoopGuard::isContent));
            if (tracked.guard != null) {
                tracked.guard = null;
                tracked.entry.loop(null);
            }
            if (!writesSpec) {
                return plan;
            }
        }
        if (tracked.guard == null && receipts.stream().noneMatch(Receipt::isChange)) {
            return plan;
        }
        LoopGuard guard = tracked.guard != null
                ? tracked.guard
                : new LoopGuard(Marks.manager(binding.spec().name()));
        tracked.guard = guard;
        guarded.add(tracked);
        Duration hold = guard.after(receipts, causes, clocks.nanos(), clocks.now());
        tracked.entry.loop(guard.loop());
        return plan.heldFor(hold).orSooner(RequeueReason.PROBE, guard.wantsProbe() ? Duration.ZERO : null);
    }

    private void follow(Tracked tracked, Pacing.Plan plan, boolean editsLiftHold) {
        long now = clocks.nanos();
        tracked.throttled = !plan.hold().isZero() && editsLiftHold;
        if (!plan.hold().isZero()) {
            dispatcher.schedule.hold(tracked.ref, now + plan.hold().toNanos(), now);
        }
        if (plan.reason() != null) {
            dispatcher.schedule.addAt(
                    tracked.ref,
                    Trigger.of(Cause.Type.valueOf(plan.reason().name())),
                    now + plan.delay().toNanos(),
                    now);
            tracked.entry.requeued(plan.reason(), Collections.max(List.of(plan.delay(), plan.hold())));
        }
    }

    private static @Nullable Loop loopOf(Tracked tracked) {
        return tracked.guard == null ? null : tracked.guard.loop();
    }

    private static List<Cause> causes(Schedule.Work<Ref, Trigger> work) {
        List<Cause> causes = new ArrayList<>();
        work.causes().forEach(trigger -> causes.add(trigger.describe()));
        if (work.more() > 0) {
            causes.add(Cause.of(Cause.Type.MORE, work.more() + " more"));
        }
        return List.copyOf(causes);
    }

    private static List<Write> writes(List<Receipt> receipts) {
        List<Write> writes = new ArrayList<>();
        for (Receipt receipt : receipts) {
            // In a long list, the writes that were not needed make room first.
            if (receipts.size() <= MOST_WRITES || receipt.outcome() != Write.Outcome.SKIPPED) {
                writes.add(receipt.view());
            }
        }
        return List.copyOf(writes.subList(Math.max(0, writes.size() - MOST_WRITES), writes.size()));
    }
}
