package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;

import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.Ref;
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
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one pass: it confirms the writes that the last one left open, calls the reconciler, and writes the result. */
public final class PassExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(PassExecutor.class);

    private final TypedReconciler<?> reconciler;
    private final OperatorSpec spec;
    private final PassInput input;
    private final Consumer<WriteResult> onWrite;
    private final List<WriteResult> results = new ArrayList<>();
    private final PassUsage usage = new PassUsage(false);
    private final Redactor redactor;
    private final PrimaryWriter primary;
    private final PassScope scope;
    private final ChildSet children;
    private final Remembered remembered;
    private final DefaultPass pass;
    private final IdleRule idle;
    private final PassEnding ending;
    private final Teardown teardown;
    // From when the reconciler is called until observe is.
    private boolean unobserved;

    PassExecutor(Reconciliation shared, PassInput input, PassGuard guard, Consumer<WriteResult> onWrite) {
        Carryover previous = input.carryover();
        KubeCluster cluster = shared.cluster();
        this.reconciler = shared.reconciler();
        this.spec = shared.feeds().spec();
        this.input = input;
        this.onWrite = onWrite;
        this.redactor = new Redactor(shared.settings().harmlessSecretKeys());
        ObjectWriter writer = cluster.writer(Marks.manager(spec.name()), guard, this::record, previous.unconfirmed());
        this.primary = new PrimaryWriter(
                cluster,
                writer,
                spec,
                previous.noOps().unlessStale(input.resync(), cluster.clocks().nanos()),
                input.primary());
        this.scope = new PassScope(
                cluster,
                shared.settings().reconcilers().keySet(),
                shared.events(),
                guard,
                new TrackedReads(shared.feeds(), input.primary().ref()),
                writer,
                primary,
                redactor,
                new LentParts(),
                usage::threw);
        this.children = new ChildSet(scope, previous.children(), input.resync());
        this.remembered = new Remembered(primary, spec, guard::checkCurrent, previous.openCalls());
        this.pass = new DefaultPass(scope, children, remembered);
        this.idle = new IdleRule(spec, primary, previous.idleness());
        this.ending = new PassEnding(scope, children, pass, usage, idle);
        this.teardown = new Teardown(reconciler, scope, children, pass, ending, previous.cleanedUp());
        redactor.note(input.primary());
        redactor.spare(this::named);
    }

    /** Never throws, whatever the reconciler does. */
    public PassOutcome run() {
        return redactor.watching(this::execute);
    }

    /** Returns what knows the secrets that the pass has seen. */
    public Redactor redactor() {
        return redactor;
    }

    /** Writes the conditions of a pass that did not get to its end. */
    public Verdict report(Verdict verdict) {
        return ending.report(verdict);
    }

    private PassOutcome execute() {
        Verdict verdict;
        boolean unfit = false;
        List<String> dropped = List.of();
        try {
            awaitCaches();
            Verdict paused = Pause.of(input.primary(), spec, reconciler);
            if (paused != null) {
                verdict = ending.finish(Draft.Patches.none(), paused);
            } else {
                prepare();
                verdict = input.primary().isDeleting() ? teardown.run(input, usage, remembered) : reconcile();
            }
        } catch (Throwable thrown) {
            unfit = thrown instanceof UnfitObjectException;
            verdict = failed(usage.unwrapped(thrown));
            dropped = ending.dropped();
        }
        Carryover carryover = new Carryover(
                input.primary().contentDigest(),
                scope.writer().unconfirmed(),
                primary.noOps(),
                children.memo(),
                idle.memo(usage.isUsed()),
                remembered.openCalls(),
                teardown.isCleanedUp());
        return new PassOutcome(
                verdict,
                pass.requeueAfter,
                primary.accounted(),
                unfit || primary.isInDoubt(),
                results,
                scope.reads().made(),
                children.report(),
                dropped,
                carryover);
    }

    private Verdict failed(Throwable cause) {
        NotReadyReason refusal = cause instanceof DefaultPass.MissingInput ? children.refusal() : null;
        Verdict verdict = (refusal != null ? Verdict.of(refusal) : Verdict.of(cause, redactor, input.failedBefore()))
                .cleaned(redactor);
        if (cause instanceof RenameCheck.Renamed) {
            primary.keepGeneration(true);
        }
        boolean serverListens =
                !(cause instanceof ClusterException failure && (failure.code() == 0 || failure.code() == 429));
        if (verdict.state() == null || !serverListens || primary.isInDoubt()) {
            return verdict;
        }
        if (unobserved) {
            try {
                Draft<?> fresh = reconciler.draft(scope, input.primary());
                observe(fresh);
                ending.observed(fresh.patches().status());
            } catch (Throwable second) {
                LOG.debug("observe failed too.", redactor.clean(second));
            }
        }
        return ending.report(verdict);
    }

    private void awaitCaches() {
        StoredObject seen = input.primary();
        Feed primaries = scope.reads().feeds().primary();
        primaries.awaitSync(seen.ref());
        StoredObject known = primaries.peek(seen.ref());
        if (known == null || Versions.isNewer(seen.version(), known.version())) {
            throw new Superseded(seen + " is gone, or was restored from a backup.");
        }
    }

    private void prepare() {
        StoredObject seen = input.primary();
        ObjectWriter writer = scope.writer();
        if (!writer.unconfirmed().isEmpty()) {
            try {
                writer.confirmWrites(!seen.isDeleting());
            } catch (ApiFailure failure) {
                // The server may answer 500 to that very object for ever. Once the spec is edited, stop sending it.
                if (input.carryover().contentDigest() == seen.contentDigest() || failure.code() != 500) {
                    throw failure;
                }
                writer.confirmWrites(false);
            }
            StoredObject settled = scope.reads().feeds().primary().peek(seen.ref());
            if (settled == null || !settled.version().equals(seen.version())) {
                throw new Superseded("A newer state of " + seen + " has come to light.");
            }
        }
        new RenameCheck(scope.reconcilers(), scope.reads(), seen).run(input.startup());
        // A primary with no status has never had a pass, and so has no children to lose.
        children.gather(input.vanished(), input.startup() && (seen.statusDigest() != 0 || !spec.keepsCondition()));
    }

    private Verdict reconcile() throws Throwable {
        Draft<?> draft = ending.handOut(reconciler.draft(scope, input.primary()));
        if (reconciler.cleansUp()) {
            primary.finalizer(true);
        }
        unobserved = reconciler.observes();
        reconciler.reconcile(draft, usage.watch(Pass.class, pass));
        Draft.Patches patches = ending.keep(draft);
        Throwable failure = usage.failure(any -> true);
        Verdict verdict = failure != null ? null : usage.isUsed() ? conclude() : concludeIdle();
        if (unobserved) {
            try {
                observe(draft);
                patches = ending.keep(draft);
            } catch (Throwable thrown) {
                failure = failure != null ? failure : thrown;
            }
        }
        ending.rethrowCaught(failure);
        verdict = ending.finish(patches, requireNonNull(verdict));
        if (!reconciler.cleansUp()
                && verdict.state() == State.READY
                && !children.needsFinalizer()
                && primary.hasFinalizer()) {
            primary.finalizer(false);
        }
        return verdict;
    }

    /** It runs after the pruning and has a usage of its own, so what it looks at keeps no child. */
    private void observe(Draft<?> draft) throws Exception {
        unobserved = false;
        reconciler.observe(draft, new PassUsage(true).watch(Pass.class, pass));
    }

    private Verdict conclude() {
        NotReadyReason notReady = children.notReadyReason();
        if (pass.waitingFor == null) {
            children.prune(null);
            return notReady == null ? Verdict.READY : Verdict.of(notReady);
        }
        children.keepAll("the pass waits for " + pass.waitingFor);
        return pass.waiting(State.WAITING, notReady);
    }

    private Verdict concludeIdle() {
        children.notReadyReason();
        boolean holds = idle.holds(children::hasChildrenAtStake);
        // Until the last child has gone, the next pass must still see that the spec was edited.
        primary.keepGeneration(true);
        String lingering = children.prune(holds ? IdleRule.WHY : null);
        primary.keepGeneration(lingering != null);
        if (holds) {
            return Verdict.waiting(State.WAITING, "The children are kept, because " + IdleRule.WHY + ".", false);
        }
        return lingering == null ? Verdict.READY : Verdict.waiting(State.WAITING, lingering, false);
    }

    /** Returns the objects that a message of this pass may name. */
    private Stream<ObjectKey> named() {
        Stream<ObjectKey> read = scope.reads().made().stream()
                .flatMap(each ->
                        each.value() instanceof Ref ref ? Stream.of(ObjectKey.of(each.kind(), ref)) : Stream.empty());
        return Stream.of(
                        Stream.of(input.primary().key()),
                        read,
                        children.known(),
                        results.stream().map(WriteResult::key))
                .flatMap(Function.identity());
    }

    private void record(WriteResult write) {
        results.add(write);
        primary.follow(write);
        onWrite.accept(write);
    }
}
