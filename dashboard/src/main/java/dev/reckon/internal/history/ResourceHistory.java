package dev.reckon.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.controller.WorkQueue;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.observe.LastState;
import dev.reckon.internal.observe.Standing;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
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
    // Likewise, its status is parsed only when it is shown, and has changed.
    private Reported reported = Reported.NOTHING;
    private boolean changed = true;
    private boolean deleting;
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
        changed = true;
        generation = Math.max(generation, primary.generation());
        super.observed(primary);
    }

    @Override
    public void wrote(WriteResult write) {
        super.wrote(write);
        if (write.outcome() == WriteResult.Outcome.CONFLICT) {
            history.activity.add(ActivityLog.Count.CONFLICTS);
        }
        StoredObject after = write.after();
        synchronized (this) {
            conflicts += write.outcome() == WriteResult.Outcome.CONFLICT ? 1 : 0;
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
        lastError = isStandingBy() ? lastError : new Failure(why, history.all.clocks.now());
    }

    @Override
    public void finished(Finished pass) {
        Verdict verdict = pass.verdict();
        PassOutcome outcome = pass.outcome();
        if (!ranReconciler(pass)) {
            passedOver(pass, Cause.of(pass));
            return;
        }
        history.activity.add(ActivityLog.Count.RECONCILES);
        // Only one pass of a resource runs at a time, so the count cannot move before it is stored.
        KeptPass view =
                KeptPass.of(PassViews.of(reconciles() + 1, pass, takeCausesOfPause(), history.spec), ref.name());
        boolean grew;
        synchronized (this) {
            super.finished(pass);
            reconciles++;
            lastPassAtMicros = view.startedAtMicros();
            if (verdict.state() != null && !isStandingBy()) {
                observedGeneration = pass.generation();
                lastError = verdict.state() == State.FAILED
                        ? new Failure(verdict.message(), history.all.clocks.now())
                        : lastError;
            }
            if (outcome != null && deletedAt == null && !isStandingBy()) {
                related = related.after(outcome);
            }
            int before = passes.size();
            passes = view.before(passes, history.all.limits.perResource());
            grew = passes.size() > before;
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

    public ResourceView view(Present present) {
        // With many resources, nearly all are as they were at the last look.
        StoredObject found = takeChanged() ? present.primary() : null;
        StoredObject primary = found != null && found.uid().equals(uid) ? found : null;
        // Outside the lock, since the caches have their own.
        String holders = primary != null && primary.isDeleting() ? holdersOf(primary, present) : null;
        if (primary != null) {
            report(Reported.by(primary, history.spec), primary);
        }
        return view(holders, present.staleSince());
    }

    private synchronized ResourceView view(@Nullable String holders, @Nullable Instant staleSince) {
        State state = state();
        LastState last = last();
        if (holders != null
                && last.message().isEmpty()
                && (last.state() == State.DELETING || last.state() == State.PENDING)) {
            last = new LastState(State.DELETING, "Deleting", holders, last.fromStatus());
            state = state == State.PENDING ? State.DELETING : state;
        }
        Reported status = state == State.DELETED || state == State.IGNORED ? Reported.NOTHING : reported;
        Loop loop = state == State.PAUSED ? null : currentLoop();
        Due due = state == State.PAUSED ? null : next;
        Trouble trouble = state == State.LOOPING
                ? Trouble.of(requireNonNull(loop))
                : state == last.state() ? troubleOf(last) : null;
        if (trouble == null && !status.troubles().isEmpty()) {
            trouble = Trouble.of(status.troubles().get(0));
        }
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
                due == null ? null : due.at(),
                due == null ? null : due.reason(),
                lastError == null ? null : lastError.message(),
                loop,
                lastError == null ? null : lastError.at(),
                trouble == null ? null : trouble.toString(),
                last.fromStatus(),
                staleSince,
                deletedAt,
                state == last.state() ? last.reason() : "",
                status.notReadySince(),
                status.troubles().isEmpty()
                        ? List.of()
                        : status.troubles().stream()
                                .map(each -> each.type() + " is " + each.status() + ". "
                                        + (each.message().isEmpty() ? each.reason() : each.message()))
                                .toList(),
                holders != null);
    }

    /** One that is being deleted is looked at each time, since its children change too. */
    private synchronized boolean takeChanged() {
        boolean was = changed || deleting;
        changed = false;
        return was;
    }

    private synchronized void report(Reported now, StoredObject by) {
        reported = now;
        deleting = by.isDeleting();
        // Another page may have stored a later state meanwhile.
        changed |= !by.version().equals(observedVersion);
    }

    /**
     * Says what holds a deletion, where no pass has. The garbage collector reports nothing of a child that it may not
     * delete.
     */
    private static String holdersOf(StoredObject primary, Present present) {
        String child = !primary.finalizers().contains("foregroundDeletion")
                ? ""
                : present.children().stream()
                        .filter(StoredObject::hasController)
                        .min(Comparator.comparing(StoredObject::key))
                        .map(
                                first -> "Waiting for " + first.key()
                                        + (first.isDeleting()
                                                ? ", which is being deleted. "
                                                : ", which the garbage collector has not deleted. A policy or a webhook may refuse that. "))
                        .orElse("");
        return primary.finalizers().isEmpty()
                ? ""
                : Texts.shorten(child + "The deletion is held by " + String.join(", ", primary.finalizers()) + ".");
    }

    public ResourceDetail detail(Present present) {
        ResourceView view = view(present);
        StoredObject primary = view.deletedAt() == null ? present.primary() : null;
        List<KeptPass> newestFirst;
        Related others;
        ServerWarnings warned;
        synchronized (this) {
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
                present.refusals(),
                primary == null ? List.of() : Reported.conditionsOf(primary),
                primary == null ? null : Reported.lastEditOf(primary),
                present.record());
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
        passes = KeptPass.withOneLess(passes);
    }

    private synchronized List<Cause> takeCausesOfPause() {
        List<Cause> taken = causesOfPause;
        causesOfPause = List.of();
        return taken;
    }

    private synchronized long reconciles() {
        return reconciles;
    }

    private synchronized void passedOver(Finished pass, List<Cause> causes) {
        if (pass.verdict().state() == State.PAUSED) {
            List<Cause> all = Stream.concat(causes.stream(), causesOfPause.stream())
                    .filter(cause -> cause.object() != null || cause.type() == Trigger.Type.MORE)
                    .distinct()
                    .toList();
            causesOfPause = all.size() <= WorkQueue.MOST_CAUSES
                    ? all
                    : Stream.concat(
                                    all.stream().limit(WorkQueue.MOST_CAUSES - 1),
                                    Stream.of(Cause.of(Trigger.Type.MORE, null)))
                            .distinct()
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
