package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Pass;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.record.KeptSpec;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.removal.PassFacts;
import dev.reckon.internal.reconcile.roll.DeclaredRoll;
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
    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final Family children;
    private final DefaultPass pass;
    private final PassUsage usage;
    // Whether the pass has changed anything.
    private final BooleanSupplier wrote;

    private final StoredObject seen;
    private Leftovers.@Nullable Result pruned;
    private boolean ranToItsEnd;

    ReconcileCall(
            TypedReconciler<?> reconciler,
            Site site,
            Owner owner,
            Caller caller,
            Family children,
            DefaultPass pass,
            PassUsage usage,
            BooleanSupplier wrote) {
        this.wrote = wrote;
        this.reconciler = reconciler;

        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.children = children;
        this.pass = pass;
        this.usage = usage;

        this.seen = owner.writer().current();
    }

    Ending run() {
        Draft<?> draft = pass.handOut(reconciler.draft(caller.lent(), seen));
        new KeptSpec(owner.record(), site.reads().feeds().spec()).requireRoom(seen);
        if (site.reads().feeds().spec().cleansUp()) {
            owner.finalizer().require();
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
            return Ending.threw(usage.unwrapped(thrown), draft, this::observeAlone);
        }
        try {
            changes = reconciler.observes() ? observe(draft) : changes;
        } catch (Throwable thrown) {
            if (caught == null) {
                caught = thrown;
            }
        }
        Draft.Patches counted = changes;
        return caught == null ? Ending.returned(verdict, counted) : Ending.threw(caught, draft, () -> counted);
    }

    /** Returns whether the reconciler has said, by calling {@code prune}, that it did not return early. */
    boolean ranToItsEnd() {
        return ranToItsEnd;
    }

    /** Returns when the next pass is due, if the reconciler or its leftovers want one. Call it after the last write. */
    @Nullable
    Duration requeueAfter() {
        Duration again = Stream.of(
                        pruned == null ? null : pruned.lookAgain(),
                        owner.restarts().lookAgain(),
                        pass.entries.lookAgain())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        // If the server has not stored the change of the spec, a pass at once would only make it again.
        if (again == null || (again.isZero() && owner.writer().current().contentDigest() == seen.contentDigest())) {
            return pass.said.requeueAfter;
        }
        return pass.said.requeueAfter == null || again.compareTo(pass.said.requeueAfter) < 0
                ? again
                : pass.said.requeueAfter;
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
                caller.outside().claims().abandon();
            }
        } catch (ClusterException e) {
            failure = failure == null ? e : failure;
        }
        if (failure != null) {
            throw failure;
        }
    }

    private Verdict conclude(Draft.Patches changes, boolean failed) throws Exception {

        StoredObject latest = requireNonNullElse(site.reads().feeds().primary().peek(seen.ref()), seen);
        boolean outdated = latest.contentDigest() != seen.contentDigest();
        PassFacts facts = new PassFacts(
                site.reads().feeds().spec().pruning(),
                pass.said.saidPrune,
                failed,
                pass.said.waitingFor,
                pass.said.requeueAfter != null,
                changes.changeContent() || outdated,
                outdated,
                pass.said.unfit);
        try {
            pruned = children.prune(facts);
        } catch (DeclaredRoll.HookFailed hook) {
            throw (Exception) requireNonNull(hook.getCause());
        }
        ranToItsEnd = facts.ranToItsEnd();
        pass.entries.prune(ranToItsEnd, pass.said.unfit);
        if (facts.askedForAll(site.reads().feeds().spec().expectsPrune())) {
            caller.outside().claims().confirm();
            caller.outside().claims().abandon();
            owner.holds().releaseTheRest();
        }
        NotReadyReason notReady = children.notReadyReason();
        if (pass.said.waitingFor != null) {
            return pass.said.waiting(State.WAITING, notReady);
        } else if (notReady != null) {
            return Verdict.of(notReady);
        }
        String obstacle = pruned.obstacle() != null ? pruned.obstacle() : children.lingering();
        return obstacle == null ? Verdict.READY : Verdict.waiting(State.WAITING, obstacle, false);
    }

    /** It runs after the pruning, so that it counts the children that are left. */
    private Draft.Patches observe(Draft<?> draft) throws Exception {
        reconciler.observe(draft, pass.forObserve());
        return draft.patches();
    }

    /** Returns what {@code observe} makes of the status when the changes of {@code reconcile} are dropped. */
    private Draft.Patches observeAlone() {
        try {
            if (reconciler.observes()) {
                return new Draft.Patches(
                        new JsonObject(),
                        observe(reconciler.draft(caller.lent(), seen)).status());
            }
        } catch (Throwable second) {
            LOG.debug("observe failed too.", caller.redactor().clean(second));
        }
        return Draft.Patches.none();
    }
}
