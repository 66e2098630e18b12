package dev.reckon.internal.reconcile;

import dev.reckon.CleanUp;
import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one pass: it confirms the writes that the last one left open, calls the reconciler, and writes the result. */
public final class PassExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(PassExecutor.class);

    private final Reconciler<?> reconciler;
    private final OperatorSpec spec;
    private final PassInput input;
    private final Consumer<WriteResult> onWrite;
    private final Redactor redactor = new Redactor();
    private final List<WriteResult> results = new ArrayList<>();
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final TrackedReads reads;
    private final ChildSet children;
    private final DefaultPass pass;
    private final PassUsage usage = new PassUsage();
    private final LentParts lent = new LentParts();
    private final RenameCheck renames;
    private final IdleRule idle;
    private Draft.Patches despiteFailure = Draft.Patches.none();
    private boolean cleanedUp;

    PassExecutor(Reconciliation shared, PassInput input, PassGuard guard, Consumer<WriteResult> onWrite) {
        Carryover previous = input.carryover();
        KubeCluster cluster = shared.cluster();
        this.reconciler = shared.reconciler();
        this.spec = shared.feeds().spec();
        this.input = input;
        this.onWrite = onWrite;
        this.cleanedUp = previous.cleanedUp();
        this.writer = cluster.writer(Marks.manager(spec.name()), guard, this::record, previous.unconfirmed());
        this.primary = new PrimaryWriter(cluster, writer, spec, previous.noOps(), input.primary());
        this.reads = new TrackedReads(shared.feeds(), input.primary().ref());
        PassScope scope = new PassScope(
                cluster,
                shared.settings().reconcilers().keySet(),
                shared.events(),
                guard,
                reads,
                writer,
                primary,
                redactor,
                lent,
                usage::threw);
        this.children = new ChildSet(scope, previous.children(), input.resync());
        this.pass = new DefaultPass(scope, children);
        this.renames = new RenameCheck(scope.reconcilers(), reads, input.primary());
        this.idle = new IdleRule(spec, primary, previous.idleness());
        redactor.note(input.primary());
    }

    /** Never throws, whatever the reconciler does. */
    public PassOutcome run() {
        return redactor.watching(this::execute);
    }

    private PassOutcome execute() {
        Verdict verdict;
        boolean unfit = false;
        try {
            prepare();
            verdict = input.primary().isDeleting() ? tearDown(spec.primary()) : reconcile(spec.primary());
        } catch (Throwable thrown) {
            unfit = thrown instanceof UnfitObjectException;
            Throwable cause = usage.unwrapped(thrown);
            verdict = Verdict.of(cause, redactor, input.failedBefore()).cleaned(redactor);
            if (cause instanceof RenameCheck.Renamed) {
                primary.keepGeneration(true);
            }
            boolean serverListens =
                    !(cause instanceof ClusterException failure && (failure.code() == 0 || failure.code() == 429));
            if (verdict.state() != null && serverListens && !primary.isInDoubt()) {
                verdict = report(verdict);
            }
        }
        Carryover carryover = new Carryover(
                input.primary().contentDigest(),
                writer.unconfirmed(),
                primary.noOps(),
                children.memo(),
                idle.memo(usage.isUsed()),
                cleanedUp);
        return new PassOutcome(
                verdict,
                pass.requeueAfter,
                primary.accounted(),
                unfit || primary.isInDoubt(),
                results,
                reads.made(),
                children.report(),
                carryover);
    }

    /** Writes the conditions of a pass that did not get to its end, and what else is due however it ended. */
    public Verdict report(Verdict verdict) {
        if (idle.isHolding() && !usage.isUsed()) {
            primary.keepGeneration(true);
        }
        try {
            primary.finish(despiteFailure, conditions(verdict));
            return verdict;
        } catch (RuntimeException e) {
            if (!despiteFailure.equals(Draft.Patches.none())) {
                despiteFailure = Draft.Patches.none();
                return report(verdict);
            }
            LOG.debug("Cannot report in the status that the pass ended with: {}", verdict.message(), redactor.clean(e));
            // This verdict has no retry, so the status would stay unwritten. Retry as for the failed write.
            return verdict.retry() == Verdict.Retry.NONE && !(e instanceof UnfitObjectException)
                    ? Verdict.of(e, redactor, false).cleaned(redactor)
                    : verdict;
        }
    }

    private void prepare() {
        StoredObject seen = input.primary();
        Feed primaries = reads.feeds().primary();
        primaries.awaitSync(seen.ref());
        StoredObject known = primaries.peek(seen.ref());
        if (known == null || Versions.isNewer(seen.version(), known.version())) {
            throw new Superseded(seen + " is gone, or was restored from a backup.");
        }
        boolean edited = input.carryover().contentDigest() != seen.contentDigest();
        if (!writer.unconfirmed().isEmpty()) {
            try {
                writer.confirmWrites(!seen.isDeleting());
            } catch (ApiFailure failure) {
                // The server may answer 500 to that very object for ever. Once the spec is edited, stop sending it.
                if (!edited || failure.code() != 500) {
                    throw failure;
                }
                writer.confirmWrites(false);
            }
            StoredObject settled = primaries.peek(seen.ref());
            if (settled == null || !settled.version().equals(seen.version())) {
                throw new Superseded("A newer state of " + seen + " has come to light.");
            }
        }
        renames.run(input.startup());
        // A primary with no status has never had a pass, and so has no children to lose.
        children.gather(input.vanished(), input.startup() && (seen.statusDigest() != 0 || !spec.keepsCondition()));
    }

    private <T extends KubernetesObject> Verdict reconcile(Class<T> type) throws Throwable {
        @SuppressWarnings("unchecked") // The spec took the type from this very reconciler.
        Reconciler<T> typed = (Reconciler<T>) reconciler;
        Draft<T> draft = Draft.ofPrimary(input.primary(), type, lent);
        boolean cleansUp = reconciler instanceof CleanUp;
        if (cleansUp) {
            primary.finalizer(true);
        }
        typed.reconcile(draft.object(), usage.watch(Pass.class, pass));
        Draft.Patches patches = draft.patches();
        redactor.note(spec.primaryKind(), patches.resource());
        rethrowCaught(failure -> true, patches);
        Verdict verdict = (usage.isUsed() ? conclude() : concludeIdle()).cleaned(redactor);
        List<WantedCondition> conditions = conditions(verdict);
        if (idle.isHolding() && !usage.isUsed()) {
            // This pass says nothing about readiness.
            conditions.removeIf(each -> spec.keepsCondition() && each.type().equals(spec.condition()));
        }
        primary.finish(patches, conditions);
        if (!cleansUp && verdict.state() == State.READY && !children.needsFinalizer() && primary.hasFinalizer()) {
            primary.finalizer(false);
        }
        return verdict;
    }

    /** Fails the pass with what a call on it threw, although the reconciler caught that and returned. */
    private void rethrowCaught(Predicate<Throwable> counts, Draft.Patches patches) throws Throwable {
        Throwable caught = usage.failure(counts);
        if (caught != null) {
            despiteFailure = patches;
            children.keepAll("a call on the pass threw, so the reconciler may not have got as far as declaring it");
            throw caught;
        }
    }

    private Verdict conclude() {
        NotReadyReason notReady = children.notReadyReason();
        if (pass.waitingFor == null) {
            children.prune(null);
            return notReady == null ? Verdict.READY : Verdict.of(notReady);
        }
        children.keepAll("the pass waits for " + pass.waitingFor);
        Verdict verdict = notReady != null && notReady.failed() ? Verdict.of(notReady) : waiting(State.WAITING);
        return pass.isPolling() ? verdict.withPoll() : verdict;
    }

    private Verdict concludeIdle() {
        children.notReadyReason();
        boolean holds = idle.holds(children::hasChildrenAtStake);
        // Until the last child has gone, the next pass must still see that the spec was edited.
        primary.keepGeneration(true);
        String lingering = children.prune(holds ? IdleRule.WHY : null);
        primary.keepGeneration(holds || lingering != null);
        if (holds) {
            return Verdict.waiting(State.WAITING, "The children are kept, because " + IdleRule.WHY + ".", false);
        }
        return lingering == null ? Verdict.READY : Verdict.waiting(State.WAITING, lingering, false);
    }

    private <T extends KubernetesObject> Verdict tearDown(Class<T> type) throws Throwable {
        if (!primary.hasFinalizer()) {
            return Verdict.DELETING;
        }
        if (reconciler instanceof CleanUp && !cleanedUp) {
            @SuppressWarnings("unchecked") // OperatorSpec checks that both interfaces name one kind.
            CleanUp<T> hook = (CleanUp<T>) reconciler;
            Draft<T> draft = Draft.ofPrimary(input.primary(), type, lent);
            hook.cleanUp(draft.object(), usage.watch(Pass.class, pass));
            Draft.Patches patches = draft.patches();
            // A hook must expect its inputs to be gone, and what no retry cures would hold the deletion for good.
            rethrowCaught(Verdict::isTransient, patches);
            if (pass.waitingFor != null) {
                Verdict verdict = waiting(State.DELETING).cleaned(redactor);
                primary.finish(patches, conditions(verdict));
                return verdict;
            }
            cleanedUp = true;
        }
        if (!children.hasNothingToTearDown(input.deletion() == PassInput.Deletion.ORPHANING)) {
            if (input.deletion() == PassInput.Deletion.UNSEEN) {
                return Verdict.waiting(
                        State.DELETING,
                        "Waiting for the watch to show whether the deletion orphans the children.",
                        false);
            }
            String lingering = children.tearDown();
            if (lingering != null) {
                Verdict verdict =
                        Verdict.waiting(State.DELETING, lingering, false).cleaned(redactor);
                primary.finish(Draft.Patches.none(), conditions(verdict));
                return verdict;
            }
        }
        primary.finalizer(false);
        return Verdict.DELETING;
    }

    private Verdict waiting(State state) {
        return Verdict.waiting(state, "Waiting for " + pass.waitingFor + ".", pass.isPolling());
    }

    private List<WantedCondition> conditions(Verdict verdict) {
        List<WantedCondition> conditions = new ArrayList<>(pass.conditions.values());
        if (spec.keepsCondition()) {
            conditions.add(
                    0,
                    new WantedCondition(
                            spec.condition(), verdict.state() == State.READY, verdict.reason(), verdict.message()));
            conditions.add(idle.condition(usage.isUsed()));
        }
        return conditions;
    }

    private void record(WriteResult write) {
        results.add(write);
        primary.follow(write);
        onWrite.accept(write);
    }
}
