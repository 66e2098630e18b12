package dev.reckon.internal.reconcile;

import dev.reckon.Pass;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Remembered;
import dev.reckon.internal.reconcile.removal.ChildTeardown;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of a pass whose primary is being deleted: first the clean-up hook, and then the children. */
public final class Teardown {
    private static final Logger LOG = LoggerFactory.getLogger(Teardown.class);
    private static final Set<String> COLLECTORS = Set.of("orphan", "foregroundDeletion");
    private static final String UID = "uid";
    private static final long DISCOVERY_LAG = Duration.ofSeconds(1).toNanos();

    /**
     * How far earlier passes have got.
     *
     * @param since when the first of them saw the deletion; null if none has
     * @param cleanedUp whether the hook has run to its end, or is not to run
     */
    public record Memo(@Nullable Long since, boolean cleanedUp) {
        public static final Memo NONE = new Memo(null, false);
    }

    private final TypedReconciler<?> reconciler;
    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final Family children;
    private final DefaultPass pass;
    private final LastEdit lastEdit;
    private @Nullable Long since;
    private boolean cleanedUp;

    Teardown(
            TypedReconciler<?> reconciler,
            Site site,
            Owner owner,
            Caller caller,
            Family children,
            DefaultPass pass,
            LastEdit lastEdit,
            Memo previous) {
        this.lastEdit = lastEdit;
        this.reconciler = reconciler;
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.children = children;
        this.pass = pass;
        this.since = previous.since();
        this.cleanedUp = previous.cleanedUp();
    }

    Memo memo() {
        return since == null ? Memo.NONE : new Memo(since, cleanedUp);
    }

    Ending run(PassInput input, PassUsage usage, Remembered remembered) {
        Draft.Patches none = Draft.Patches.none();
        if (!owner.writer().hasFinalizer()) {
            return Ending.finalized(none, holder());
        }

        owner.finalizer().takeTeardown(site.reads().feeds().selects(input.primary()));
        site.reads().tolerateAbsence();
        ChildTeardown teardown = children.home().beginTeardown();

        if (teardown.areOrphaned() || input.deletion() == PassInput.Deletion.ORPHANING) {
            lastEdit.close();
            skipCleanUp("with --cascade=orphan", remembered);
            return finish(none, () -> {
                children.orphan();
                return null;
            });
        }
        Replay replay = new Replay(reconciler, site, owner, caller, children.factory(), remembered);
        // Not after the clean-up, since a careless reconcile would make again what that has removed.
        if (lastEdit.isOpen() && !isCleanUpNoted() && (children.isAbroad() || teardown.mayLoseAny())) {
            String obstacle = lastEdit.follow(replay);
            if (obstacle != null) {
                return waiting(obstacle, true, none);
            }
        }
        lastEdit.close();
        boolean hasHook = hasHook();
        long now = site.cluster().clocks().nanos();
        since = since == null ? now : since;
        if (input.deletion() == PassInput.Deletion.UNSEEN && (hasHook || children.isAbroad() || teardown.anyExists())) {
            return waiting("Waiting for the watch to show whether the deletion orphans the children.", false, none);
        }
        Optional<Boolean> withKind = hasHook || children.isAbroad() || teardown.anyMayBeData()
                ? site.cluster()
                        .isBeingDeleted(
                                input.primary().kind(),
                                now - since >= DISCOVERY_LAG || caller.outside().isSkipped())
                : Optional.of(false);
        if (withKind.isEmpty()) {
            return waiting(
                    "Waiting for discovery to show whether its CustomResourceDefinition is being deleted.", true, none);
        } else if (withKind.get() || !hasHook) {
            skipCleanUp("with its CustomResourceDefinition", remembered);
            return finish(none, () -> children.tearDown(withKind.get()));
        }
        owner.record().requireTrusted();
        Draft<?> draft = pass.handOut(reconciler.draft(caller.lent(), input.primary()));
        try {
            Ending unfinished = cleanUp(draft, usage, replay);
            if (unfinished == null && (children.isAbroad() || teardown.anyExists())) {
                // The hook may need children that are about to go, and so could not be repeated.
                owner.record()
                        .putRegardless(Map.of(
                                NoteId.CLEANED_UP, Trees.of(UID, input.primary().uid())));
            }
            cleanedUp = unfinished == null;
            return unfinished != null ? unfinished : finish(draft.patches(), () -> children.tearDown(false));
        } catch (Throwable thrown) {
            Throwable cause = usage.unwrapped(thrown);
            return cause instanceof MissingInput
                    ? waiting(
                            cause.getMessage()
                                    + " The clean-up needs it. Restore it, or undo the edit that has named it. An object is kept until the clean-up has ended only if reconcile has got it from pass.hold.",
                            false,
                            none)
                    : Ending.threw(cause, draft);
        }
    }

    /** Returns null if the hook is done, or never can be. */
    private @Nullable Ending cleanUp(Draft<?> draft, PassUsage usage, Replay replay) throws Exception {
        // All of them, and first: what the hook deletes may be on the only way to a later call.
        pass.unsettled = new CallFinder(replay).settleAll();
        try {
            reconciler.cleanUp(draft, usage.watch(Pass.class, pass));
        } catch (ApiFailure failure) {
            if (!failure.isNamespaceTerminating()) {
                throw failure;
            }
            giveUp(failure.getMessage());
            return null;
        }
        Draft.Patches changes = draft.patches();
        // A hook must expect its inputs to be gone, and a refusal would hold the deletion for good.
        Throwable caught = usage.failure(Verdict::mayPass);
        NotReadyReason refusal = children.refusal();
        if (caught != null) {
            return Ending.threw(caught, draft, () -> changes);
        } else if (pass.said.waitingFor != null) {
            StoredObject primary = owner.writer().current();
            NotReadyReason lost = children.home().failureToCreate();
            if (lost == null
                    || primary.ref().namespace().isEmpty()
                    || !site.cluster().isTerminating(primary.ref().namespace())) {
                return Ending.returned(pass.said.waiting(State.DELETING, refusal), changes);
            }
            giveUp(lost.message());
        } else if (refusal != null) {
            caller.announcer().event(true, refusal.reason(), refusal.message());
        }
        return null;
    }

    /** A terminating namespace takes no new object and no Event, and would wait for this primary for ever. */
    private void giveUp(String cause) {
        LOG.warn(
                "The clean-up of {} is left unfinished, because it needs a child in a namespace that is being deleted. {}",
                owner.writer().current(),
                caller.redactor().message(cause));
    }

    private boolean hasHook() {
        return site.reads().feeds().spec().cleansUp() && !cleanedUp && !isCleanUpNoted();
    }

    /** A note that has come out of a backup is another primary's. */
    private boolean isCleanUpNoted() {
        return Trees.text(owner.record().get(NoteId.CLEANED_UP), UID)
                .equals(owner.writer().current().uid());
    }

    private void skipCleanUp(String how, Remembered remembered) {
        if (hasHook()) {
            LOG.warn(
                    "{} is deleted {}, so its clean-up does not run. What it has made outside the cluster is left: the claimed {} and the remembered {}.",
                    owner.writer().current(),
                    how,
                    caller.redactor().message(caller.outside().claims().toString()),
                    caller.redactor().message(remembered.toString()));
            cleanedUp = true;
        }
    }

    private Ending finish(Draft.Patches changes, Supplier<ChildTeardown.@Nullable Wait> removeChildren) {
        // The entries go first, as they may say that the children serve their objects.
        String refusal = pass.entries.withdraw();
        if (refusal != null) {
            return waiting(refusal, false, changes);
        }

        ChildTeardown.Wait wait = removeChildren.get();
        if (wait == null) {
            caller.outside().claims().release();
        }
        return wait == null ? Ending.finalized(changes, holder()) : waiting(wait.message(), wait.polls(), changes);
    }

    private static Ending waiting(String message, boolean poll, Draft.Patches changes) {
        return Ending.returned(Verdict.waiting(State.DELETING, message, poll), changes);
    }

    /** Returns what others hold the deletion with, if they do. */
    private @Nullable String holder() {
        StoredObject primary = owner.writer().current();
        OperatorSpec spec = site.reads().feeds().spec();
        List<String> finalizers = new ArrayList<>(primary.finalizers());
        finalizers.removeAll(spec.finalizers());
        if (finalizers.isEmpty()) {
            return null;
        }
        String child = children.home().undeclareAll().lingering();
        // The garbage collector soon removes its own finalizers, unless a child is held.
        boolean collected = COLLECTORS.containsAll(finalizers);
        Verdict stored = Verdict.storedOn(primary, spec);
        if (collected && child != null && finalizers.contains("foregroundDeletion")) {
            return child;
        }
        return collected && (stored == null || stored.message().isEmpty())
                ? null
                : "Its deletion is held by " + Marks.describeFinalizers(primary, finalizers) + ".";
    }
}
