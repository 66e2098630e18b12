package dev.reckon.internal.reconcile;

import dev.reckon.CleanUp;
import dev.reckon.ClusterException;
import dev.reckon.Reconciler;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.Memory;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one pass: it settles what the last one left open, calls the reconciler, and writes the result. */
public final class PassExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(PassExecutor.class);

    private final Binding binding;
    private final OperatorSpec spec;
    private final Assignment assignment;
    private final Redactor redactor;
    private final List<WriteResult> results = new ArrayList<>();
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final TrackedReads reads;
    private final ChildSet children;
    private final DefaultPass pass;

    public PassExecutor(Binding binding, Assignment assignment, Redactor redactor) {
        this.binding = binding;
        this.spec = binding.spec();
        this.assignment = assignment;
        this.redactor = redactor;
        Memory memory = assignment.memory();
        this.writer = binding.cluster()
                .writer(Marks.manager(spec.name()), assignment.fence(), this::record, memory.unconfirmed);
        this.primary = new PrimaryWriter(binding.cluster(), writer, spec, memory, assignment.primary());
        this.reads = new TrackedReads(binding.sources(), assignment.primary().ref());
        Family family = new Family(
                spec,
                binding.cluster(),
                binding.sources(),
                reads,
                writer,
                primary,
                memory,
                redactor,
                assignment.resync(),
                assignment.entry().children());
        this.children = new ChildSet(family, assignment.checks());
        this.pass = new DefaultPass(binding, family, assignment.checks().open()::run, children);
        redactor.note(assignment.primary());
    }

    /** Never throws, whatever the reconciler does. */
    public PassOutcome run(boolean conflictedBefore) {
        Verdict verdict;
        boolean unfit = false;
        try {
            prepare();
            verdict = assignment.primary().isDeleting() ? tearDown(spec.primary()) : reconcile(spec.primary());
        } catch (Throwable thrown) {
            unfit = thrown instanceof UnfitObjectException;
            verdict = Verdict.of(thrown, redactor, conflictedBefore).cleaned(redactor);
            boolean serverListens =
                    !(thrown instanceof ClusterException failure && (failure.code() == 0 || failure.code() == 429));
            if (verdict.state() != null && serverListens && !primary.isInDoubt()) {
                verdict = report(verdict);
            }
        }
        assignment.entry().children(children.records(results));
        return new PassOutcome(
                verdict, pass.requeueAfter, primary.accounted(), unfit || primary.isInDoubt(), results, reads.made());
    }

    /** Writes the conditions of a pass that did not get to its end, and nothing else of it. */
    public Verdict report(Verdict verdict) {
        try {
            primary.finish(Draft.Patches.none(), conditions(verdict));
            return verdict;
        } catch (RuntimeException e) {
            LOG.debug("Cannot report in the status that the pass ended with: {}", verdict.message(), redactor.clean(e));
            // Nothing else would bring another pass, and with it another chance to say so.
            return verdict.retry() == Verdict.Retry.NONE && !(e instanceof UnfitObjectException)
                    ? Verdict.of(e, redactor, false).cleaned(redactor)
                    : verdict;
        }
    }

    private void prepare() {
        StoredObject seen = assignment.primary();
        Memory memory = assignment.memory();
        boolean edited = memory.content != seen.contentDigest();
        memory.content = seen.contentDigest();
        if (!memory.unconfirmed.isEmpty()) {
            try {
                writer.confirmWrites(!seen.isDeleting());
            } catch (ApiFailure failure) {
                // A body on which the server always fails must not keep a corrected spec from being tried.
                if (!edited || failure.code() != 500) {
                    throw failure;
                }
                writer.confirmWrites(false);
            }
            StoredObject settled = binding.sources().primary().peek(seen.ref());
            if (settled == null || !settled.version().equals(seen.version())) {
                throw new Superseded("A newer state of " + seen + " has come to light.");
            }
        }
        if (assignment.startup() && (seen.statusDigest() != 0 || !spec.keepsCondition())) {
            memory.unsearched = binding.sources().owned().keySet();
        }
        children.gather(assignment.vanished());
    }

    private <T extends KubernetesObject> Verdict reconcile(Class<T> type) throws Exception {
        @SuppressWarnings("unchecked") // The spec took the type from this very reconciler.
        Reconciler<T> reconciler = (Reconciler<T>) binding.reconciler();
        Draft<T> draft = new Draft<>(assignment.primary(), type);
        boolean cleansUp = reconciler instanceof CleanUp;
        if (cleansUp) {
            primary.finalizer(true);
        }
        reconciler.reconcile(draft.object(), pass);
        Draft.Patches patches = draft.patches();
        redactor.note(spec.primaryKind(), patches.resource());
        NotReadyReason notReadyReason = children.notReadyReason();
        boolean failed = notReadyReason != null && notReadyReason.failed();
        if (pass.waitingFor == null) {
            children.prune();
        }
        Verdict verdict = notReadyReason != null && (failed || pass.waitingFor == null)
                ? Verdict.of(notReadyReason)
                : pass.waitingFor == null ? Verdict.READY : waiting(State.WAITING);
        verdict = verdict.cleaned(redactor);
        primary.finish(patches, conditions(verdict));
        if (!cleansUp && verdict.state() == State.READY && !children.needsFinalizer() && primary.hasFinalizer()) {
            primary.finalizer(false);
        }
        return verdict;
    }

    private <T extends KubernetesObject> Verdict tearDown(Class<T> type) throws Exception {
        if (!primary.hasFinalizer()) {
            return Verdict.DELETING;
        }
        if (binding.reconciler() instanceof CleanUp && !assignment.memory().cleanedUp) {
            @SuppressWarnings("unchecked") // OperatorSpec checks that both interfaces name one kind.
            CleanUp<T> hook = (CleanUp<T>) binding.reconciler();
            Draft<T> draft = new Draft<>(assignment.primary(), type);
            hook.cleanUp(draft.object(), pass);
            if (pass.waitingFor != null) {
                Verdict verdict = waiting(State.DELETING).cleaned(redactor);
                primary.finish(draft.patches(), conditions(verdict));
                return verdict;
            }
            assignment.memory().cleanedUp = true;
        }
        String lingering = children.tearDown(
                assignment.orphaning() || assignment.primary().finalizers().contains("orphan"));
        if (lingering != null) {
            Verdict verdict = Verdict.waiting(State.DELETING, lingering, false).cleaned(redactor);
            primary.finish(Draft.Patches.none(), conditions(verdict));
            return verdict;
        }
        primary.finalizer(false);
        return Verdict.DELETING;
    }

    private Verdict waiting(State state) {
        return Verdict.waiting(state, "Waiting for " + pass.waitingFor + ".", pass.requeueAfter == null);
    }

    private List<WantedCondition> conditions(Verdict verdict) {
        List<WantedCondition> conditions = new ArrayList<>(pass.conditions.values());
        if (spec.keepsCondition()) {
            conditions.add(
                    0,
                    new WantedCondition(
                            spec.condition(), verdict.state() == State.READY, verdict.reason(), verdict.message()));
        }
        return conditions;
    }

    private void record(WriteResult write) {
        results.add(write);
        primary.follow(write);
        assignment.entry().wrote(write.outcome());
        StoredObject after = write.after();
        if (write.isChange()
                && after != null
                && after.uid().equals(assignment.primary().uid())) {
            assignment.entry().written(after);
        }
    }
}
