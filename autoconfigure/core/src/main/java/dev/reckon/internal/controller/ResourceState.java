package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Carryover;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.reads.Dependency;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine remembers of one primary, from its first event to its end. Only the {@link Dispatcher} calls it,
 * under its lock.
 */
final class ResourceState {
    /** Beyond this many events during one pass, another pass follows without a look at them. */
    static final int MOST_HELD = 4096;

    /** An event, and whether it came from the primary's own watch. */
    record Event(Change change, boolean ofPrimary) {}

    /** What an event means for the resource. */
    enum News {
        NONE,
        CHANGE,
        /** Someone has edited the spec, or deleted the resource. */
        EDIT
    }

    private final KindId kind;
    private final Ref ref;
    private final OwnWrites ownWrites;
    private final String uid;
    private final String manager;
    private final ResourceListener listener;
    private final EventFilter filter = new EventFilter();
    private Carryover carryover = Carryover.NONE;
    private RequeuePolicy.Attempts attempts = RequeuePolicy.Attempts.NONE;
    private List<Dependency> dependencies = List.of();
    private List<Change> vanished = List.of();
    // Null while the resource is settled.
    private @Nullable LoopBudget loops;
    // Events can overtake the replies to a pass's writes, so they are judged when it ends. Null between passes.
    private @Nullable List<Event> held;
    // What the last pass reported, so that a failure that repeats is logged once.
    private String message = "";
    private long term;
    private boolean edited = true;
    private PassInput.Deletion deletion = PassInput.Deletion.UNSEEN;
    private boolean awaitsDeletion;
    private boolean slowedDown;
    private boolean removed;

    ResourceState(StoredObject primary, String manager, OwnWrites ownWrites, ResourceListener listener) {
        this.kind = primary.kind();
        this.ownWrites = ownWrites;
        this.manager = manager;
        this.ref = primary.ref();
        this.uid = primary.uid();
        this.listener = listener;
    }

    Ref ref() {
        return ref;
    }

    String uid() {
        return uid;
    }

    ResourceListener listener() {
        return listener;
    }

    /** Returns what its last pass read. */
    List<Dependency> dependencies() {
        return dependencies;
    }

    boolean isRunning() {
        return held != null;
    }

    boolean isRemoved() {
        return removed;
    }

    void remove() {
        removed = true;
        listener.removed();
    }

    void standBy(@Nullable StoredObject primary) {
        message = "";
        listener.stoodBy(primary);
    }

    /** Takes in a state from the watch. Returns whether a pass has been waiting for it. */
    boolean observed(StoredObject primary) {
        listener.observed(primary);
        if (!primary.isDeleting()) {
            return false;
        }
        if (deletion != PassInput.Deletion.ORPHANING) {
            deletion = primary.finalizers().contains("orphan")
                    ? PassInput.Deletion.ORPHANING
                    : PassInput.Deletion.CASCADING;
        }
        boolean awaited = awaitsDeletion;
        awaitsDeletion = false;
        return awaited;
    }

    void forgetVersions() {
        filter.forgetVersions();
    }

    /** Keeps an event until the running pass ends. Returns false if there is no room for it. */
    boolean hold(Event event) {
        return held != null && held.size() < MOST_HELD && held.add(event);
    }

    /** Takes in an event that came between passes, or was held. */
    News judge(Event event, boolean wakeOnStatus, boolean hasStatus) {
        Change change = event.change();
        if (event.ofPrimary()
                ? !filter.isNewsOfPrimary(change, wakeOnStatus, hasStatus)
                : !filter.isNewsOfOther(change, dependencies.isEmpty())) {
            return News.NONE;
        } else if (event.ofPrimary() && isEdit(change)) {
            edited = true;
            return News.EDIT;
        }
        vanishedChild(event)
                .ifPresent(child -> vanished =
                        Stream.concat(vanished.stream(), Stream.of(child)).toList());
        return News.CHANGE;
    }

    /** Ends a slow-down that an edit may end, and returns whether there was one. */
    boolean endSlowDown() {
        boolean was = slowedDown;
        slowedDown = false;
        return was;
    }

    /**
     * Returns the last state of a child that has left its watch or lost its marks, with no sign of having been deleted.
     */
    Optional<Change> vanishedChild(Event event) {
        StoredObject before = event.change().before();
        StoredObject after = event.change().after();
        if (event.ofPrimary() || before == null || before.isDeleting() || !uid.equals(before.ownerUid())) {
            return Optional.empty();
        }
        boolean unmarked = after == null
                || (!after.hasController()
                        && !Marks.areAmong(after.annotations())
                        && Marks.areAmong(before.annotations()));
        return unmarked ? Optional.of(new Change(before, null, event.change().cluster())) : Optional.empty();
    }

    /**
     * Notes a change that calls for a pass, and returns the earliest time at which that pass may run. It is later than
     * now only in a loop.
     */
    long admit(Change change, boolean edit, long now) {
        OwnWrites.Author author = ownWrites.authorOf(change);
        if (author == null && (edit || (loops != null && loops.isRequest(change, now)))) {
            stopWatching();
            return now;
        }
        return watch().admit(change, author, now);
    }

    ActivePass begin(
            StoredObject primary,
            WorkQueue.Work<Ref, Trigger> work,
            Leadership leadership,
            long currentTerm,
            Clocks clocks) {
        if (term != currentTerm) {
            term = currentTerm;
            carryover = carryover.forNewTerm();
            filter.forgetEchoes();
        }
        if (primary.isDeleting() && primary.finalizers().contains("orphan")) {
            deletion = PassInput.Deletion.ORPHANING;
        }
        awaitsDeletion = primary.isDeleting() && deletion == PassInput.Deletion.UNSEEN;
        PassInput input = new PassInput(
                primary,
                carryover,
                work.causes().contains(Trigger.of(Trigger.Type.STARTUP)),
                work.causes().contains(Trigger.of(Trigger.Type.RESYNC)),
                attempts.hasFailed(),
                deletion,
                vanished);
        OwnWrites.Author author = new OwnWrites.Author(primary.key(), loops == null ? 0 : loops.spent());
        ActivePass pass = new ActivePass(
                input,
                work,
                listener,
                leadership,
                (object, from) -> ownWrites.sending(object, from, author, clocks.timerNanos()),
                term,
                clocks.nanos(),
                edited,
                message);
        held = new ArrayList<>(0);
        vanished = List.of();
        edited = false;
        return pass;
    }

    /** Decides what follows a pass. */
    RequeuePolicy.Plan plan(
            ActivePass pass, Verdict verdict, @Nullable PassOutcome outcome, RequeuePolicy policy, Clocks clocks) {
        attempts = attempts.after(verdict.retry(), pass.followsEdit(), pass.isNew(verdict));
        RequeuePolicy.Plan plan = policy.after(attempts, verdict, outcome);
        plan = guardAgainstLoops(pass, outcome, plan, clocks);
        slowedDown = !plan.hold().isZero() && verdict.retry() != Verdict.Retry.AS_TOLD;
        return plan;
    }

    /**
     * Takes in what a pass saw and wrote, and returns the events that came meanwhile.
     *
     * @param unread hears of the dependencies that it no longer has
     */
    List<Event> end(
            ActivePass pass,
            Verdict verdict,
            @Nullable PassOutcome outcome,
            long now,
            Consumer<Set<Dependency>> unread) {
        List<Event> meanwhile = requireNonNull(held);
        held = null;
        message = verdict.state() == null ? message : verdict.message();
        if (verdict.isRequestFailure() || verdict.state() == null || verdict.state() == State.PAUSED) {
            // Keep the vanished children for the next pass, since this one may have ended before it looked for them.
            vanished = pass.input().vanished();
        }
        if (outcome != null) {
            carryover = outcome.carryover();
            filter.passEnded(outcome, now);
            Set<Dependency> dropped = new HashSet<>(dependencies);
            dropped.removeAll(outcome.reads());
            dependencies = List.copyOf(outcome.reads());
            // A pass that was cut short will read the rest next time, so its watches stay open.
            if (outcome.verdict().retry() != Verdict.Retry.NONE
                    && outcome.verdict().state() != State.WAITING
                    && dropped.size() < 256) {
                dependencies =
                        Stream.concat(dependencies.stream(), dropped.stream()).toList();
            } else {
                unread.accept(dropped);
            }
        }
        return meanwhile;
    }

    @Nullable
    Loop loop() {
        return loops == null ? null : loops.loop();
    }

    /** Forgets its writes once they have settled. Returns whether any are still being watched. */
    boolean watchesWrites(long now) {
        if (removed || (loops != null && !isRunning() && loops.isOver(now))) {
            stopWatching();
        }
        return loops != null;
    }

    /** Returns whether an event is an edit of the spec or the deletion, as opposed to a rival's move in a fight. */
    private boolean isEdit(Change change) {
        StoredObject before = change.before();
        StoredObject after = change.latest();
        if (before == null || before.isDeleting() != after.isDeleting()) {
            return true;
        }
        return before.contentDigest() != after.contentDigest() && (loops == null || loops.isEdit(before, after));
    }

    private RequeuePolicy.Plan guardAgainstLoops(
            ActivePass pass, @Nullable PassOutcome outcome, RequeuePolicy.Plan plan, Clocks clocks) {
        List<WriteResult> writes = outcome == null ? List.of() : outcome.results();
        // Writes in answer to an edit are no sign of a loop. Writes to the spec are the exception, because a rival
        // that undoes them also looks like an edit.
        if (loops == null
                && writes.stream()
                        .filter(WriteResult::isChange)
                        .noneMatch(write -> !pass.followsEdit()
                                || (write.key().equals(ObjectKey.of(kind, ref))
                                        && write.paths().stream().anyMatch(Rewrites::isContent)))) {
            return plan;
        }
        RequeuePolicy.Plan guarded = watch().after(
                        writes,
                        pass.triggers(),
                        outcome == null ? 0 : outcome.children().ready(),
                        plan,
                        clocks.timerNanos(),
                        clocks.now());
        listener.loop(loop());
        return guarded;
    }

    private LoopBudget watch() {
        loops = loops != null ? loops : new LoopBudget(ObjectKey.of(kind, ref), manager, ownWrites);
        return loops;
    }

    private void stopWatching() {
        if (loops != null) {
            loops = null;
            listener.loop(null);
        }
    }
}
