package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.record.KeptSpec;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.removal.PassFacts;
import dev.reckon.internal.view.State;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of an ordinary pass: it calls {@code reconcile}, prunes, and calls {@code observe}. */
final class ReconcileCall {
    private static final Logger LOG = LoggerFactory.getLogger(ReconcileCall.class);

    private final TypedReconciler<?> reconciler;
    private final PassScope scope;
    private final ChildSet children;
    private final DefaultPass pass;
    private final PassUsage usage;
    // Whether the pass has changed anything.
    private final BooleanSupplier wrote;

    private final StoredObject seen;
    private Leftovers.@Nullable Result pruned;
    private boolean ranToItsEnd;

    ReconcileCall(
            TypedReconciler<?> reconciler,
            PassScope scope,
            ChildSet children,
            DefaultPass pass,
            PassUsage usage,
            BooleanSupplier wrote) {
        this.wrote = wrote;
        this.reconciler = reconciler;

        this.scope = scope;
        this.children = children;
        this.pass = pass;
        this.usage = usage;

        this.seen = scope.primary().current();
    }

    Ending run() {
        Draft<?> draft = pass.handOut(reconciler.draft(scope, seen));
        new KeptSpec(scope.record(), scope.reads().feeds().spec()).requireRoom(seen);
        if (scope.reads().feeds().spec().cleansUp()) {
            scope.finalizer().require();
        }
        Draft.Patches changes;
        Throwable caught;
        Verdict verdict;
        try {
            reconcile(draft);
            changes = draft.patches();
            // What a call on the pass threw fails the pass, also if the reconciler caught it.
            caught = usage.failure(any -> true);
            verdict = conclude(changes, caught != null);
            // A hook of a roll may have changed the status.
            changes = children.hasRolls() ? draft.patches() : changes;
        } catch (Throwable thrown) {
            return new Ending.Threw(usage.unwrapped(thrown), draft, this::observeAlone);
        }
        try {
            changes = reconciler.observes() ? observe(draft) : changes;
        } catch (Throwable thrown) {
            if (caught == null) {
                caught = thrown;
            }
        }
        Draft.Patches counted = changes;
        return caught == null ? new Ending.Returned(verdict, counted) : new Ending.Threw(caught, draft, () -> counted);
    }

    /** Returns whether the reconciler has said, by calling {@code prune}, that it did not return early. */
    boolean ranToItsEnd() {
        return ranToItsEnd;
    }

    /** Returns when the next pass is due, if the reconciler or its leftovers want one. Call it after the last write. */
    @Nullable
    Duration requeueAfter() {
        Duration again = pruned == null ? null : pruned.lookAgain();
        again = again != null ? again : scope.restarts().lookAgain();
        again = Stream.of(again, pass.entries.lookAgain())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        // If the server has not stored the change of the spec, a pass at once would only make it again.
        if (again == null || (again.isZero() && scope.primary().current().contentDigest() == seen.contentDigest())) {
            return pass.requeueAfter;
        }
        return pass.requeueAfter == null || again.compareTo(pass.requeueAfter) < 0 ? again : pass.requeueAfter;
    }

    private void reconcile(Draft<?> draft) throws Exception {
        Exception failure = null;
        try {
            reconciler.reconcile(draft, usage.watch(Pass.class, pass));
        } catch (Exception e) {
            failure = e;
        }
        try {
            // Also after a failure, since what has been written by then may keep other children in use.
            if (wrote.getAsBoolean()) {
                children.secure();
            }
            if (failure instanceof TerminalException) {
                scope.outside().claims().abandon();
            }
        } catch (ClusterException e) {
            failure = failure == null ? e : failure;
        }
        if (failure != null) {
            throw failure;
        }
    }

    private Verdict conclude(Draft.Patches changes, boolean failed) throws Exception {

        StoredObject latest = requireNonNullElse(scope.reads().feeds().primary().peek(seen.ref()), seen);
        boolean outdated = latest.contentDigest() != seen.contentDigest();
        PassFacts facts = new PassFacts(
                scope.reads().feeds().spec().pruning(),
                pass.saidPrune,
                failed,
                pass.waitingFor,
                pass.requeueAfter != null,
                changes.changeContent() || outdated,
                outdated,
                pass.unfit);
        pruned = children.prune(facts);
        ranToItsEnd = facts.ranToItsEnd();
        pass.entries.prune(ranToItsEnd, pass.unfit);
        // A reconciler with nothing to prune cannot say that it has got to its end, and is taken to unless it waits.
        if (!failed
                && !outdated
                && (pass.saidPrune || (!scope.reads().feeds().spec().expectsPrune() && pass.waitingFor == null))) {
            scope.outside().claims().confirm();
            scope.outside().claims().abandon();
            scope.holds().releaseTheRest();
        }
        NotReadyReason notReady = children.notReadyReason();
        if (pass.waitingFor != null) {
            return pass.waiting(State.WAITING, notReady);
        } else if (notReady != null) {
            return Verdict.of(notReady);
        }
        String obstacle = pruned.obstacle();
        // A primary that wants no children is ready once they are gone.
        obstacle = obstacle == null && !children.hasDeclarations() ? children.lingering() : obstacle;
        return obstacle == null ? Verdict.READY : Verdict.waiting(State.WAITING, obstacle, false);
    }

    /** It runs after the pruning, so that it counts the children that are left. */
    private Draft.Patches observe(Draft<?> draft) throws Exception {
        pass.closeForWrites();
        reconciler.observe(draft, pass);
        return draft.patches();
    }

    /** Returns what {@code observe} makes of the status when the changes of {@code reconcile} are dropped. */
    private Draft.Patches observeAlone() {
        try {
            if (reconciler.observes()) {
                return new Draft.Patches(
                        new JsonObject(), observe(reconciler.draft(scope, seen)).status());
            }
        } catch (Throwable second) {
            LOG.debug("observe failed too.", scope.redactor().clean(second));
        }
        return Draft.Patches.none();
    }
}
