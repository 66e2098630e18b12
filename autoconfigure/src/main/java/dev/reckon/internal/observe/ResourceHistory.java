package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.ResourceListener;
import dev.reckon.internal.controller.WorkQueue;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Pause;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.ResourceDetail;
import dev.reckon.internal.view.ResourceView;
import dev.reckon.internal.view.State;
import dev.reckon.internal.view.Write;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one reconciler did to one resource. */
public final class ResourceHistory implements ResourceListener {
    private static final int MOST_READS = 100;
    private static final int MOST_UNSEEN = 100;

    private record Failure(String message, Instant at) {}

    /** The reason is null for a change that has to wait. */
    private record Due(Instant at, @Nullable RequeueReason reason) {}

    final Ref ref;
    final String uid;
    private final ReconcilerHistory history;
    private @Nullable String observedVersion;
    private @Nullable String lastWritten;
    private long generation;
    private long observedGeneration;
    private LastState last = LastState.PENDING;
    // The state under which the totals count this entry; null once it counts no more.
    private @Nullable State counted = State.PENDING;
    private @Nullable Failure lastError;
    private @Nullable Loop loop;
    private boolean running;
    private boolean paused;
    private boolean ignored;
    private @Nullable Instant deletedAt;
    private long reconciles;
    private long conflicts;
    private long requeues;
    private long lastPassAtMicros;
    private @Nullable Due next;
    // Newest first. An immutable list takes half the room when there is one.
    private List<KeptPass> passes = List.of();
    private Related related = Related.NONE;

    // What has changed during a pause, which the pass after it answers.
    private List<Cause> causesOfPause = List.of();

    private ServerWarnings warnings = ServerWarnings.NONE;

    ResourceHistory(ReconcilerHistory history, StoredObject primary) {
        this.history = history;
        this.ref = primary.ref();
        this.uid = primary.uid();
        this.generation = primary.generation();
        history.tally(State.PENDING, 1);
    }

    @Override
    public synchronized void observed(StoredObject primary) {
        observedVersion = primary.version();
        generation = Math.max(generation, primary.generation());
        if (last.followsStatus() && (history.all.elects || !running)) {
            followStatus(primary);
        }
    }

    @Override
    public void wrote(WriteResult write) {
        history.all.metrics.write(history.reconciler, write.outcome());
        if (write.outcome() == Write.Outcome.CONFLICT) {
            history.activity.add(ActivityLog.Count.CONFLICTS);
        }
        StoredObject after = write.after();
        synchronized (this) {
            conflicts += write.outcome() == Write.Outcome.CONFLICT ? 1 : 0;
            if (write.isChange() && after != null && after.uid().equals(uid)) {
                lastWritten = after.version();
                generation = Math.max(generation, after.generation());
            }
            warnings = warnings.after(write);
        }
    }

    @Override
    public void started(long waitedNanos) {
        history.all.metrics.queueWait(history.reconciler, waitedNanos);
        synchronized (this) {
            running = true;
            next = null;
        }
    }

    @Override
    public synchronized void stuck(String why) {
        last = LastState.stuck(why);
        lastError = new Failure(why, history.all.clocks.now());
        recount();
    }

    @Override
    public void finished(Finished pass) {
        Verdict verdict = pass.verdict();
        PassOutcome outcome = pass.outcome();
        if (verdict.state() == State.PAUSED) {
            pausedBecause(verdict, pass.causes());
            return;
        } else if (verdict.state() == State.IGNORED) {
            ignoredBecause(verdict);
            return;
        }
        history.all.metrics.pass(history.reconciler, verdict.result(), pass.nanos());
        history.activity.add(ActivityLog.Count.RECONCILES);
        // Only one pass of a resource runs at a time, so the count cannot move before it is stored.
        KeptPass view =
                KeptPass.of(PassViews.of(reconciles() + 1, pass, takeCausesOfPause(), history.spec.type()), ref.name());
        boolean grew;
        synchronized (this) {
            running = false;
            reconciles++;
            lastPassAtMicros = view.startedAtMicros();
            if (verdict.state() != null) {
                ignored = false;
                paused = false;
                last = LastState.of(verdict, ref.name(), false);
                observedGeneration = pass.generation();
                lastError = verdict.state() == State.FAILED
                        ? new Failure(verdict.message(), history.all.clocks.now())
                        : lastError;
            }
            if (outcome != null && deletedAt == null) {
                related = related.after(outcome);
            }
            grew = passes.size() < history.all.limits.perResource();
            List<KeptPass> newestFirst = new ArrayList<>(passes);
            newestFirst.add(0, view);
            passes =
                    List.copyOf(newestFirst.subList(0, Math.min(newestFirst.size(), history.all.limits.perResource())));
            recount();
        }
        if (grew) {
            history.all.passKept(this);
        }
    }

    @Override
    public void removed() {
        history.close(this);
    }

    @Override
    public void requeued(RequeueReason reason, Duration delay) {
        history.all.metrics.requeue(history.reconciler, reason);
        history.activity.add(ActivityLog.Count.REQUEUES);
        synchronized (this) {
            requeues++;
            next = new Due(history.all.clocks.now().plus(delay), reason);
        }
    }

    @Override
    public synchronized void delayed(Duration delay) {
        Instant at = history.all.clocks.now().plus(delay);
        if (next == null || at.isBefore(next.at().minusSeconds(1))) {
            next = new Due(at, null);
        }
    }

    @Override
    public synchronized void stoodBy(@Nullable StoredObject primary) {
        // Another replica may change all of this.
        next = null;
        loop = null;
        related = Related.NONE;
        followStatus(primary);
    }

    @Override
    public synchronized void paused(boolean paused) {
        this.paused = paused || last.reason().equals(Pause.BY_RECONCILER);
        recount();
    }

    @Override
    public synchronized void ignored(boolean ignored) {
        this.ignored = ignored;
        recount();
    }

    @Override
    public synchronized void loop(@Nullable Loop found) {
        if (found != null && loop == null) {
            history.all.metrics.loop(history.reconciler, found.type());
        }
        loop = found;
        recount();
    }

    public Ref ref() {
        return ref;
    }

    public synchronized ResourceView view(@Nullable Instant staleSince) {
        State state = state();
        Trouble trouble = state == State.LOOPING
                ? Trouble.of(requireNonNull(loop))
                : state == last.state() ? last.trouble() : null;
        return new ResourceView(
                history.reconciler,
                history.kind,
                ref.namespace(),
                ref.name(),
                state,
                state == State.DELETED || state == State.PENDING
                        ? ""
                        : state == State.IGNORED && last.state() != state ? Verdict.IGNORED.message() : last.message(),
                running,
                paused,
                generation == 0 ? null : generation,
                observedGeneration == 0 ? null : observedGeneration,
                observedVersion,
                lastWritten,
                deletedAt == null
                        && lastWritten != null
                        && Versions.isNewer(lastWritten, requireNonNullElse(observedVersion, "")),
                reconciles,
                conflicts,
                requeues,
                reconciles == 0 ? null : Instant.EPOCH.plus(lastPassAtMicros, ChronoUnit.MICROS),
                next == null ? null : next.at(),
                next == null ? null : next.reason(),
                lastError == null ? null : lastError.message(),
                loop,
                lastError == null ? null : lastError.at(),
                trouble == null ? null : trouble.toString(),
                last.fromStatus(),
                staleSince,
                deletedAt,
                state == last.state() ? last.reason() : "");
    }

    public ResourceDetail detail(Present present) {
        Instant staleSince = present.staleSince();
        ResourceView view;
        List<KeptPass> newestFirst;
        Related others;
        ServerWarnings warned;
        synchronized (this) {
            view = view(staleSince);
            newestFirst = passes;
            others = related;
            warned = warnings;
        }
        List<String> described = others.describeReads();
        List<ChildHistory> children = others.children();
        int omitted = others.omitted();
        if (!others.complete() && view.deletedAt() == null && view.state() != State.IGNORED) {
            List<ChildHistory> unseen = ChildHistory.besides(children, present.children());
            children = Stream.concat(children.stream(), unseen.stream().limit(MOST_UNSEEN))
                    .toList();
            omitted += Math.max(0, unseen.size() - MOST_UNSEEN);
        }
        return new ResourceDetail(
                view,
                newestFirst.stream().map(pass -> pass.view(ref.name())).toList(),
                ChildHistory.views(children, present),
                children.size() + omitted,
                present.owner(),
                described.stream().limit(MOST_READS).map(Texts::shorten).toList(),
                described.size(),
                present.remembered(),
                warned.lines(),
                present.refusals());
    }

    synchronized boolean isClosed() {
        return deletedAt != null;
    }

    synchronized void close() {
        deletedAt = history.all.clocks.now();
        loop = null;
        next = null;
        related = related.withoutChildren();
        recount();
    }

    synchronized void discard() {
        if (counted != null) {
            history.tally(counted, -1);
            counted = null;
        }
        passes = List.of();
    }

    synchronized void dropOldestPass() {
        passes = List.copyOf(passes.subList(0, Math.max(0, passes.size() - 1)));
    }

    private synchronized List<Cause> takeCausesOfPause() {
        List<Cause> taken = causesOfPause;
        causesOfPause = List.of();
        return taken;
    }

    private synchronized long reconciles() {
        return reconciles;
    }

    /** The reconciler did not run, so this is no pass. */
    private synchronized void pausedBecause(Verdict verdict, List<Cause> causes) {
        causesOfPause = Stream.concat(causes.stream().filter(cause -> cause.object() != null), causesOfPause.stream())
                .limit(WorkQueue.MOST_CAUSES)
                .toList();
        running = false;
        paused = true;
        ignored = false;
        last = LastState.of(verdict, ref.name(), false);
        recount();
    }

    private synchronized void ignoredBecause(Verdict verdict) {
        running = false;
        paused = false;
        related = Related.NONE;
        last = LastState.of(verdict, ref.name(), false);
        ignored(true);
    }

    private void followStatus(@Nullable StoredObject primary) {
        last = LastState.storedOn(primary, history.spec);
        if (!history.all.elects && last.state() == State.READY) {
            // Its first pass here is about to come, and may well find otherwise.
            last = LastState.PENDING;
            recount();
            return;
        }
        paused = last.state() == State.PAUSED;
        observedGeneration = primary == null
                ? 0
                : last.fromStatus() && !paused ? primary.generation() : primary.observedGeneration();
        recount();
    }

    private State state() {
        if (deletedAt != null) {
            return State.DELETED;
        } else if (last.state() == State.STUCK) {
            return State.STUCK;
        } else if (ignored) {
            return State.IGNORED;
        } else if (paused || last.state() == State.PAUSED) {
            // Once it is resumed, nothing is known until its next pass.
            return paused ? State.PAUSED : State.PENDING;
        }
        return loop != null ? State.LOOPING : last.state();
    }

    private void recount() {
        if (counted != null && counted != state()) {
            history.tally(counted, -1);
            counted = state();
            history.tally(counted, 1);
        }
    }
}
