package dev.reckon.internal.plan;

import dev.reckon.Pruning;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Carryover;
import dev.reckon.internal.reconcile.PassExecutor;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.children.ChildReport;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.outside.OutsideChanges;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.ChildState;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans one resource, and says what its pass leaves open. */
final class PlannedPass {
    private static final int MOST_ATTEMPTS = 6;

    private final Reconciliation reconciliation;
    private final OperatorSpec spec;
    private final ObjectKey key;
    private final Journal journal;
    private final Consequences consequences;
    private Carryover carryover = Carryover.NONE;
    private volatile @Nullable PassOutcome outcome;
    private volatile boolean due;

    PlannedPass(Reconciliation shared, RecordKeys keys, ObjectKey key, Journal journal, Consequences consequences) {
        this.consequences = consequences;
        this.reconciliation = new Reconciliation(
                shared.reconciler(),
                shared.cluster(),
                shared.settings(),
                shared.feeds(),
                keys,
                new RestartPlaces(
                        shared.settings().maxRestarts(), shared.cluster().clocks()) {
                    @Override
                    public boolean take(String uid, Runnable store) {
                        // The plan goes on as if its turn had come, and so lists the restart.
                        journal.note(
                                Note.Type.STAGED,
                                "Its restart would wait for its turn, with "
                                        + shared.settings().maxRestarts() + " at a time.",
                                Set.of());
                        return true;
                    }
                },
                this::onEvent,
                Effects.SKIP,
                shared.families());
        this.spec = shared.feeds().spec();
        this.key = key;
        this.journal = journal;
    }

    Journal journal() {
        return journal;
    }

    void wake() {
        due = true;
    }

    /** Returns whether a real run would give it another pass, which could do something else than the last. */
    boolean isDue(StoredObject primary) {
        PassOutcome last = outcome;
        return due
                || (last != null
                        && MemoryCluster.wrote(primary)
                        && PrimaryWriter.fingerprint(last.accounted(), spec.wakeOnStatus())
                                != PrimaryWriter.fingerprint(primary, spec.wakeOnStatus()));
    }

    /** Starts over after a conflict, as a real run would. */
    void run() {
        due = false;
        for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
            StoredObject primary = reconciliation.feeds().primary().peek(key.ref());
            if (primary == null) {
                return;
            }
            if (primary.isDeleting()
                    && spec.cleansUp()
                    && spec.finalizers().stream().anyMatch(primary.finalizers()::contains)) {
                journal.note(
                        Note.Type.UNKNOWN,
                        "Its clean-up hook would run. The plan takes it to succeed.",
                        Set.of(Concern.CHANGES, Concern.DELETIONS));
            }
            PassInput.Deletion deletion = primary.finalizers().contains("orphan")
                    ? PassInput.Deletion.ORPHANING
                    : PassInput.Deletion.CASCADING;
            PassExecutor executor = reconciliation.pass(
                    new PassInput(
                            primary,
                            carryover.afterCleanUp(),
                            outcome == null,
                            false,
                            attempt == MOST_ATTEMPTS,
                            deletion,
                            List.of()),
                    PassGuard.of(Fence.OPEN),
                    write -> {});
            journal.redactWith(executor.redactor());
            PassOutcome ended = executor.run();
            outcome = ended;
            carryover = ended.carryover();
            List<WriteResult> progress =
                    ended.results().stream().filter(Consequences::isProgress).toList();
            progress.forEach(write -> consequences.add(this, write));
            due = !progress.isEmpty()
                    && (ended.requeueAfter() != null || ended.verdict().retry() == Verdict.Retry.POLL);
            noteOutside(ended.outside());
            if (ended.verdict().result() != Result.CONFLICT) {
                return;
            }
        }
    }

    ResourcePlan finish() {
        PassOutcome last = outcome;
        if (last != null && last.verdict().state() != State.IGNORED) {
            // If the status stays as it is, the running version has got just as far.
            boolean isNews = !spec.keepsCondition() || journal.changesStatusOf(key);
            noteEnding(last, isNews);
            last.children().children().forEach(child -> noteChild(child, isNews));
        }
        return new ResourcePlan(spec.name(), key.kind(), key.ref(), journal.changes(key), journal.notes());
    }

    private void noteOutside(OutsideChanges outside) {
        outside.changes().forEach(change -> journal.note(Note.Type.OUTSIDE, change, Set.of(Concern.CHANGES)));
        if (outside.askedForPlan() && !outside.saidEitherWay()) {
            journal.note(
                    Note.Type.UNKNOWN,
                    "The reconciler asked isPlan, and may do more in a real run. Have it call outsideChange or noOutsideChange.",
                    Note.ANYTHING);
        }
    }

    /** What a reconciler does after a wait is not known, so any child that it has not got to may change then. */
    private void noteWait(PassOutcome last, boolean isNews) {
        List<ChildReport> unreached = last.children().children().stream()
                .filter(child -> child.status() == ChildState.LEFT_OVER || child.status() == ChildState.CREATED)
                .toList();
        if (!unreached.isEmpty() || (isNews && last.verdict().retry() == Verdict.Retry.POLL)) {
            journal.note(
                    Note.Type.UNKNOWN,
                    "What the reconciler does after its wait is not known. "
                            + last.verdict().message(),
                    unreached.isEmpty()
                            ? Set.of(Concern.CHANGES)
                            : unreached.stream()
                                            .map(ChildReport::current)
                                            .anyMatch(state -> state != null && Workloads.runsPods(state))
                                    ? Note.ANYTHING
                                    : Set.of(Concern.CHANGES, Concern.DELETIONS));
        }
    }

    private void noteEnding(PassOutcome last, boolean isNews) {
        Verdict verdict = last.verdict();
        if (verdict.state() == State.PAUSED) {
            journal.note(Note.Type.SKIPPED, "It is paused, so nothing changes until it is resumed.", Set.of());
        } else if (verdict.endsAtSkippedCall()) {
            journal.note(Note.Type.UNKNOWN, verdict.message(), Note.ANYTHING);
        } else if (verdict.reason().equals(NotReadyReason.CLUSTER_UNAVAILABLE)) {
            journal.note(Note.Type.FAILED, verdict.message(), Note.ANYTHING);
        } else if (verdict.failure() != null || verdict.state() == null) {
            journal.note(
                    Note.Type.FAILED,
                    verdict.message(),
                    isNews || verdict.result() != Result.TERMINAL ? Note.ANYTHING : Set.of());
        } else if (!last.children().complete() && verdict.state() != State.DELETING) {
            journal.note(
                    Note.Type.UNKNOWN, "The pass stops early. " + verdict.message(), isNews ? Note.ANYTHING : Set.of());
        } else if (verdict.state() == State.WAITING && !last.ranToItsEnd()) {
            noteWait(last, isNews);
        }
    }

    private void noteChild(ChildReport child, boolean isNews) {
        Feed feed = child.feed();
        StoredObject state = child.current();
        String why = child.key() + ": " + child.message() + ".";
        if (state != null) {
            noteSharers(state);
        }
        if (feed != null && feed.absence() != null) {
            journal.note(
                    Note.Type.UNKNOWN,
                    child.key() + " would be created once its CRD is installed.",
                    Set.of(Concern.CHANGES));
        } else if (child.held()) {
            Set<Concern> hides = state == null
                    ? (isNews ? Set.of(Concern.CHANGES) : Set.of())
                    : Workloads.runsPods(state) ? Set.of(Concern.CHANGES, Concern.RESTARTS) : Set.of(Concern.CHANGES);
            journal.note(
                    Note.Type.UNKNOWN,
                    child.status() == ChildState.HELD
                            ? why
                            : child.key() + " is not built until what it comes after is ready.",
                    hides);
        } else if (child.status() == ChildState.LEFT_OVER
                && state != null
                && spec.pruning() != Pruning.NEVER
                && Placement.storedOn(state).mayPrune()) {
            journal.note(
                    Note.Type.UNKNOWN,
                    why + " It may be changed or deleted later.",
                    Workloads.runsPods(state) ? Note.ANYTHING : Set.of(Concern.CHANGES, Concern.DELETIONS));
        } else if (child.status() == ChildState.FAILED && !child.exists() && !journal.isRefused(child.key())) {
            journal.note(Note.Type.FAILED, why, isNews ? Set.of(Concern.CHANGES) : Set.of());
        }
    }

    private void noteSharers(StoredObject child) {
        String manager = Marks.manager(spec.name());
        if (child.appliedBy(manager) != null && !Stake.holdsData(child.kind())) {
            FieldSets.sharers(child, manager).stream()
                    .filter(other -> !spec.adoptsFieldsOf().contains(other))
                    .forEach(other -> journal.note(
                            Note.Type.WARNING,
                            "The field manager \"" + other + "\" shares the fields of a "
                                    + child.kind().name()
                                    + ", so they stay when they are no longer declared. If it is gone for good, name it in adoptsFieldsOf.",
                            Set.of()));
        }
    }

    private void onEvent(StoredObject subject, boolean warning, String reason, String message) {
        // The plan lists the deletions that these announce.
        if (!reason.equals(Gate.Motive.PRUNED.event()) && !reason.equals(Gate.Motive.TORN_DOWN.event())) {
            journal.note(Note.Type.EVENT, reason + ": " + message, Set.of());
        }
    }
}
