package dev.reckon.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.WorkQueue;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.observe.LastState;
import dev.reckon.internal.observe.Standing;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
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
public final class ResourceHistory extends Standing {
    private static final int MOST_READS = 100;
    private static final int MOST_UNSEEN = 100;

    private record Diagnosis(LastState of, @Nullable Trouble trouble) {}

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
    // Finding the trouble in a message takes patterns, so it is done once for each state that is shown.
    private @Nullable Diagnosis diagnosis;
    private @Nullable Failure lastError;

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
        super(history.tally);
        this.history = history;
        this.ref = primary.ref();
        this.uid = primary.uid();
        this.generation = primary.generation();
    }

    @Override
    public synchronized void observed(StoredObject primary) {
        observedVersion = primary.version();
        generation = Math.max(generation, primary.generation());
        super.observed(primary);
    }

    @Override
    public void wrote(WriteResult write) {
        super.wrote(write);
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
    public synchronized void started(long waitedNanos) {
        super.started(waitedNanos);
        next = null;
    }

    @Override
    public synchronized void stuck(String why) {
        super.stuck(why);
        lastError = new Failure(why, history.all.clocks.now());
    }

    @Override
    public void finished(Finished pass) {
        Verdict verdict = pass.verdict();
        PassOutcome outcome = pass.outcome();
        if (!ranReconciler(pass)) {
            passedOver(pass);
            return;
        }
        history.activity.add(ActivityLog.Count.RECONCILES);
        // Only one pass of a resource runs at a time, so the count cannot move before it is stored.
        KeptPass view =
                KeptPass.of(PassViews.of(reconciles() + 1, pass, takeCausesOfPause(), history.spec.type()), ref.name());
        boolean grew;
        synchronized (this) {
            super.finished(pass);
            reconciles++;
            lastPassAtMicros = view.startedAtMicros();
            if (verdict.state() != null) {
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
        super.requeued(reason, delay);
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
        next = null;
        related = Related.NONE;
        super.stoodBy(primary);
    }

    public Ref ref() {
        return ref;
    }

    public synchronized ResourceView view(@Nullable Instant staleSince) {
        State state = state();
        LastState last = last();
        Loop loop = currentLoop();
        Trouble trouble = state == State.LOOPING
                ? Trouble.of(requireNonNull(loop))
                : state == last.state() ? troubleOf(last) : null;
        return new ResourceView(
                history.reconciler,
                history.kind,
                ref.namespace(),
                ref.name(),
                state,
                state == State.DELETED || state == State.PENDING
                        ? ""
                        : state == State.IGNORED && last.state() != state ? Verdict.IGNORED.message() : last.message(),
                isRunning(),
                isPaused(),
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
            List<ChildHistory> unseen = ChildHistory.besides(children, present);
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
                present.heldBy(),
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
        next = null;
        related = related.withoutChildren();
        countAsDeleted();
    }

    synchronized void discard() {
        stopCounting();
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

    private synchronized void passedOver(Finished pass) {
        if (pass.verdict().state() == State.PAUSED) {
            causesOfPause = Stream.concat(
                            pass.causes().stream().filter(cause -> cause.object() != null), causesOfPause.stream())
                    .limit(WorkQueue.MOST_CAUSES)
                    .toList();
        } else {
            related = Related.NONE;
        }
        super.finished(pass);
    }

    @Override
    protected synchronized void followed(@Nullable StoredObject primary) {
        observedGeneration = primary == null
                ? 0
                : last().fromStatus() && !isPaused() ? primary.generation() : primary.observedGeneration();
    }

    private synchronized @Nullable Trouble troubleOf(LastState last) {
        if (last.message().isEmpty() && last.state() == State.READY) {
            return null;
        }
        if (diagnosis == null || !diagnosis.of().equals(last)) {
            diagnosis = new Diagnosis(last, Trouble.of(last.state(), last.reason(), last.message(), ref.name()));
        }
        return diagnosis.trouble();
    }
}
