package dev.reckon.internal.reconcile;

import dev.reckon.CleanUp;
import dev.reckon.ClusterException;
import dev.reckon.Reconciler;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.cluster.KubeCluster;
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
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
    private boolean cleanedUp;

    /** Makes the executor of each pass of one reconciler. */
    @FunctionalInterface
    public interface Factory {
        PassExecutor create(PassInput input, PassGuard guard, Consumer<WriteResult> onWrite);
    }

    public PassExecutor(
            Reconciler<?> reconciler,
            KubeCluster cluster,
            ReconcilerFeeds feeds,
            EventRecorder events,
            PassInput input,
            PassGuard guard,
            Consumer<WriteResult> onWrite) {
        Carryover previous = input.carryover();
        this.reconciler = reconciler;
        this.spec = feeds.spec();
        this.input = input;
        this.onWrite = onWrite;
        this.cleanedUp = previous.cleanedUp();
        this.writer = cluster.writer(Marks.manager(spec.name()), guard, this::record, previous.unconfirmed());
        this.primary = new PrimaryWriter(cluster, writer, spec, previous.noOps(), input.primary());
        this.reads = new TrackedReads(feeds, input.primary().ref());
        this.children =
                new ChildSet(cluster, reads, writer, primary, redactor, guard, previous.children(), input.resync());
        this.pass = new DefaultPass(
                cluster, events, input.primary(), reads, writer, redactor, guard::checkCurrent, children);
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
            verdict = Verdict.of(thrown, redactor, input.failedBefore()).cleaned(redactor);
            boolean serverListens =
                    !(thrown instanceof ClusterException failure && (failure.code() == 0 || failure.code() == 429));
            if (verdict.state() != null && serverListens && !primary.isInDoubt()) {
                verdict = report(verdict);
            }
        }
        Carryover carryover = new Carryover(
                input.primary().contentDigest(), writer.unconfirmed(), primary.noOps(), children.memo(), cleanedUp);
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

    /** Writes the conditions of a pass that did not get to its end, and nothing else of it. */
    public Verdict report(Verdict verdict) {
        try {
            primary.finish(Draft.Patches.none(), conditions(verdict));
            return verdict;
        } catch (RuntimeException e) {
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
        // A primary with no status has never had a pass, and so has no children to lose.
        children.gather(input.vanished(), input.startup() && (seen.statusDigest() != 0 || !spec.keepsCondition()));
    }

    private <T extends KubernetesObject> Verdict reconcile(Class<T> type) throws Exception {
        @SuppressWarnings("unchecked") // The spec took the type from this very reconciler.
        Reconciler<T> typed = (Reconciler<T>) reconciler;
        Draft<T> draft = new Draft<>(input.primary(), type);
        boolean cleansUp = reconciler instanceof CleanUp;
        if (cleansUp) {
            primary.finalizer(true);
        }
        typed.reconcile(draft.object(), pass);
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
        verdict = (pass.isPolling() ? verdict.withPoll() : verdict).cleaned(redactor);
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
        if (reconciler instanceof CleanUp && !cleanedUp) {
            @SuppressWarnings("unchecked") // OperatorSpec checks that both interfaces name one kind.
            CleanUp<T> hook = (CleanUp<T>) reconciler;
            Draft<T> draft = new Draft<>(input.primary(), type);
            hook.cleanUp(draft.object(), pass);
            if (pass.waitingFor != null) {
                Verdict verdict = waiting(State.DELETING).cleaned(redactor);
                primary.finish(draft.patches(), conditions(verdict));
                return verdict;
            }
            cleanedUp = true;
        }
        String lingering = children.tearDown(
                input.orphaning() || input.primary().finalizers().contains("orphan"));
        if (lingering != null) {
            Verdict verdict = Verdict.waiting(State.DELETING, lingering, false).cleaned(redactor);
            primary.finish(Draft.Patches.none(), conditions(verdict));
            return verdict;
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
        }
        return conditions;
    }

    private void record(WriteResult write) {
        results.add(write);
        primary.follow(write);
        onWrite.accept(write);
    }
}
