package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.record.KeptSpec;
import dev.reckon.internal.reconcile.record.Migration;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.restarts.RestartTurn;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the {@link Ending} of a pass into its primary: the reconciler's changes, the conditions and the finalizer. */
final class PassEnding {
    private static final Logger LOG = LoggerFactory.getLogger(PassEnding.class);

    /**
     * What was written, or could not be.
     *
     * @param dropped the fields of the primary that the reconciler changed before its pass failed
     * @param unfit whether an object did not fit its class
     */
    record Written(Verdict verdict, List<String> dropped, boolean unfit) {
        Written(Verdict verdict) {
            this(verdict, List.of(), false);
        }
    }

    private final OperatorSpec spec;
    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final Finalizer finalizer;
    private final Redactor redactor;
    private final Family children;
    private final DefaultPass pass;
    private final LastEdit lastEdit;

    private final RestartTurn restarts;
    private final StatusEntries entries;
    private final boolean failedBefore;

    PassEnding(
            OperatorSpec spec,
            Owner owner,
            Redactor redactor,
            Family children,
            DefaultPass pass,
            LastEdit lastEdit,
            boolean failedBefore) {
        this.lastEdit = lastEdit;
        this.spec = spec;
        this.primary = owner.writer();
        this.record = owner.record();
        this.finalizer = owner.finalizer();
        this.redactor = redactor;
        this.children = children;
        this.pass = pass;

        this.restarts = owner.restarts();
        this.entries = pass.entries;
        this.failedBefore = failedBefore;
    }

    /** Never throws. A write that fails is one more way for the pass to end. */
    Written write(Ending ending) {
        try {
            return switch (ending.way()) {
                case IGNORED -> new Written(ending.verdict());
                case PAUSED -> new Written(finish(ending.changes(), ending.verdict()));
                case RETURNED -> new Written(returned(ending.changes(), ending.verdict()));
                case FINALIZED -> new Written(release(ending.changes(), ending.verdict()));
                case THREW -> failed(requireNonNull(ending.failure()), List.of());
            };
        } catch (RuntimeException | StackOverflowError e) {
            return failed(
                    new Ending.Failure(e, null, Draft.Patches::none),
                    ending.changes().fields());
        }
    }

    /** Writes the conditions of a pass that did not get to its end, with some changes if it can. It never throws. */
    Verdict report(Verdict verdict, Draft.Patches changes) {
        try {
            return finish(changes, verdict);
        } catch (RuntimeException e) {
            if (!changes.equals(Draft.Patches.none())) {
                return report(verdict, Draft.Patches.none());
            }
            LOG.debug("Cannot report in the status that the pass ended with: {}", verdict.message(), redactor.clean(e));
            // This verdict has no retry, so the status would stay unwritten. Retry as for the failed write.
            return verdict.retry() == Verdict.Retry.NONE && !(e instanceof UnfitObjectException)
                    ? Verdict.of(e, redactor, false).cleaned(redactor)
                    : verdict;
        }
    }

    private Verdict returned(Draft.Patches changes, Verdict found) {
        if (found.state() == State.READY) {
            // Before the status, so that whoever sees Ready and then edits the spec finds this one kept.
            new KeptSpec(record, spec).keep(primary.current(), changes.resource());
        }
        Verdict verdict = finish(changes, inContext(found));
        record.finish();
        restarts.tidy();
        if (verdict.state() == State.READY) {
            finalizer.review(children.home()::needFinalizer);
        }
        return verdict;
    }

    /** Removes the finalizer. The status is still written for as long as something else keeps the primary. */
    private Verdict release(Draft.Patches changes, Verdict verdict) {
        boolean held = !verdict.equals(Verdict.DELETING);
        if (primary.hasFinalizer()) {
            if (!changes.status().isEmpty()) {
                finish(
                        new Draft.Patches(new JsonObject(), changes.status()),
                        held ? verdict : Verdict.waiting(State.DELETING, "Cleaned up.", false));
            }
            primary.finalizer(false);
        }
        return held ? report(verdict, Draft.Patches.none()) : verdict;
    }

    private Verdict inContext(Verdict verdict) {
        return primary.current().isDeleting() ? verdict.duringDeletion() : verdict;
    }

    private Written failed(Ending.Failure threw, List<String> unwritten) {
        Throwable cause = threw.cause();
        // If a required object is missing and the server has refused a child, report the refusal, which is the likely
        // cause.
        NotReadyReason refusal = cause instanceof MissingInput ? children.refusal() : null;
        Verdict verdict = inContext(refusal != null ? Verdict.of(refusal) : Verdict.of(cause, redactor, failedBefore))
                .cleaned(redactor);
        boolean serverListens =
                !(cause instanceof ClusterException failure && (failure.code() == 0 || failure.code() == 429))
                        || children.mayHaveFailedElsewhere();
        List<String> dropped = new ArrayList<>(threw.draft() == null ? unwritten : changedFields(threw.draft()));
        if (verdict.state() != null && serverListens && !primary.isInDoubt()) {
            Draft.Patches counted = threw.counted().get();
            dropped.removeAll(counted.fields());
            primary.keepGeneration(cause instanceof RenameCheck.Renamed);
            verdict = report(verdict, counted);
        }
        return new Written(verdict, dropped, cause instanceof UnfitObjectException);
    }

    /** Returns the verdict as it was written. */
    private Verdict finish(Draft.Patches changes, Verdict raw) {
        record.markAsSeen();
        redactor.note(spec.primaryKind(), changes.resource());
        Verdict verdict = raw.cleaned(redactor);
        boolean paused = verdict.state() == State.PAUSED;
        // Or a later pass would take an edit for answered.
        primary.keepGeneration(paused || lastEdit.needsOldGeneration());
        Map<String, WantedCondition> conditions = new LinkedHashMap<>();
        Consumer<WantedCondition> want = each -> conditions.put(each.type(), each);
        if (spec.keepsCondition()) {
            if (!paused) {
                want.accept(new WantedCondition(
                        spec.condition(), verdict.state() == State.READY, verdict.reason(), verdict.message()));

                want.accept(WantedCondition.absent(
                        spec.conditionBeside(Migration.DROPPED_CONDITION), Migration.DROPPED_REASON));
                entries.condition().ifPresent(want);
                children.condition().ifPresent(want);
                want.accept(restarts.condition(verdict.state() == State.READY));
            } else {
                restarts.whilePaused().ifPresent(want);
            }
            want.accept(Pause.condition(spec, verdict));
        }
        pass.said.conditions.clean().forEach(want);
        primary.finish(changes, conditions.values());
        return verdict;
    }

    private static List<String> changedFields(Draft<?> draft) {
        try {
            return draft.patches().fields();
        } catch (RuntimeException unfit) {
            return List.of();
        }
    }
}
