package dev.reckon.internal.reconcile;

import dev.reckon.Pass;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.record.Remembered;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The work of a pass whose primary is being deleted: first the clean-up hook, and then the children. */
final class Teardown {
    private static final String UNSEEN = "Waiting for the watch to show whether the deletion orphans the children.";

    private static final Set<String> COLLECTORS = Set.of("orphan", "foregroundDeletion");

    private final TypedReconciler<?> reconciler;
    private final PassScope scope;
    private final ChildSet children;
    private final DefaultPass pass;
    private boolean cleanedUp;

    Teardown(TypedReconciler<?> reconciler, PassScope scope, ChildSet children, DefaultPass pass, boolean cleanedUp) {
        this.reconciler = reconciler;
        this.scope = scope;
        this.children = children;
        this.pass = pass;
        this.cleanedUp = cleanedUp;
    }

    /** Returns whether the hook has run to its end, in this pass or an earlier one. */
    boolean isCleanedUp() {
        return cleanedUp;
    }

    Ending run(PassInput input, PassUsage usage, Remembered remembered) {
        if (!scope.primary().hasFinalizer()) {
            return new Ending.Finalized(Draft.Patches.none(), holder());
        }
        scope.reads().tolerateAbsence();
        if (cleanedUp || !scope.reads().feeds().spec().cleansUp()) {
            return removeChildren(input.deletion(), Draft.Patches.none());
        }
        Draft<?> draft = pass.handOut(reconciler.draft(scope, input.primary()));
        try {
            // All of them, and first: what the hook deletes may be on the only way to a later call.
            pass.unsettled = new CallFinder(reconciler, scope, remembered).settleAll();
            reconciler.cleanUp(draft, usage.watch(Pass.class, pass));
            Draft.Patches changes = draft.patches();
            // A hook must expect its inputs to be gone, and a refusal would hold the deletion for good.
            Throwable caught = usage.failure(Verdict::mayPass);
            if (caught != null) {
                return new Ending.Threw(caught, draft, () -> changes);
            }
            NotReadyReason refusal = children.refusal();
            if (pass.waitingFor != null) {
                return new Ending.Returned(pass.waiting(State.DELETING, refusal), changes);
            } else if (refusal != null) {
                scope.announcer().event(true, refusal.reason(), refusal.message());
            }
            cleanedUp = true;
            return removeChildren(input.deletion(), changes);
        } catch (Throwable thrown) {
            return new Ending.Threw(usage.unwrapped(thrown), draft);
        }
    }

    private Ending removeChildren(PassInput.Deletion deletion, Draft.Patches changes) {
        // The entries go first, as they may say that the children serve their objects.
        String refusal = pass.entries.withdraw();
        if (refusal != null) {
            return new Ending.Returned(Verdict.waiting(State.DELETING, refusal, false), changes);
        }
        String obstacle = null;
        if (children.hasAnyToTearDown(deletion == PassInput.Deletion.ORPHANING)) {
            obstacle = deletion == PassInput.Deletion.UNSEEN ? UNSEEN : children.tearDown();
        }
        return obstacle == null
                ? new Ending.Finalized(changes, holder())
                : new Ending.Returned(Verdict.waiting(State.DELETING, obstacle, false), changes);
    }

    /** Returns what others hold the deletion with, if they do. */
    private @Nullable String holder() {
        StoredObject primary = scope.primary().current();
        OperatorSpec spec = scope.reads().feeds().spec();
        List<String> finalizers = new ArrayList<>(primary.finalizers());
        finalizers.removeAll(spec.finalizers());
        if (finalizers.isEmpty()) {
            return null;
        }
        String child = children.lingeringAfterTeardown();
        // The garbage collector soon removes its own finalizers, unless a child is held.
        boolean collected = COLLECTORS.containsAll(finalizers);
        Verdict stored = Verdict.storedOn(primary, spec);
        if (collected && child != null && finalizers.contains("foregroundDeletion")) {
            return child;
        }
        return collected && (stored == null || stored.message().isEmpty())
                ? null
                : "Its deletion is held by " + String.join(", ", finalizers) + ".";
    }
}
