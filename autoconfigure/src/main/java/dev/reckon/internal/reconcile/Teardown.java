package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.Pass;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.view.State;

/** The pass of a primary that is being deleted: the hook, then the children, then the finalizer. */
final class Teardown {
    private static final String UNSEEN = "Waiting for the watch to show whether the deletion orphans the children.";

    private final TypedReconciler<?> reconciler;
    private final PassScope scope;
    private final ChildSet children;
    private final DefaultPass pass;
    private final PassEnding ending;
    private boolean cleanedUp;

    Teardown(
            TypedReconciler<?> reconciler,
            PassScope scope,
            ChildSet children,
            DefaultPass pass,
            PassEnding ending,
            boolean cleanedUp) {
        this.reconciler = reconciler;
        this.scope = scope;
        this.children = children;
        this.pass = pass;
        this.ending = ending;
        this.cleanedUp = cleanedUp;
    }

    /** Returns whether the hook has run to its end, in this pass or an earlier one. */
    boolean isCleanedUp() {
        return cleanedUp;
    }

    Verdict run(PassInput input, PassUsage usage, Remembered remembered) throws Throwable {
        if (!scope.primary().hasFinalizer()) {
            return Verdict.DELETING;
        }
        scope.reads().tolerateAbsence();
        Draft.Patches patches = Draft.Patches.none();
        if (reconciler.cleansUp() && !cleanedUp) {
            pass.callFinder = new CallFinder(reconciler, scope, remembered);
            Draft<?> draft = ending.handOut(reconciler.draft(scope, input.primary()));
            reconciler.cleanUp(draft, usage.watch(Pass.class, pass));
            patches = ending.keep(draft);
            // A hook must expect its inputs to be gone, and a refusal would hold the deletion for good.
            ending.rethrowCaught(usage.failure(Verdict::mayPass));
            NotReadyReason refusal = children.refusal();
            if (pass.waitingFor != null) {
                return ending.finish(patches, pass.waiting(State.DELETING, refusal));
            } else if (refusal != null) {
                scope.events()
                        .raise(
                                input.primary(),
                                true,
                                refusal.reason(),
                                Verdict.of(refusal).cleaned(scope.redactor()).message());
            }
            cleanedUp = true;
        }
        if (!children.hasNothingToTearDown(input.deletion() == PassInput.Deletion.ORPHANING)) {
            if (input.deletion() == PassInput.Deletion.UNSEEN) {
                return ending.finish(patches, Verdict.waiting(State.DELETING, UNSEEN, false));
            }
            String lingering = children.tearDown();
            if (lingering != null) {
                return ending.finish(patches, Verdict.waiting(State.DELETING, lingering, false));
            }
        }
        if (!patches.status().isEmpty()) {
            // Another finalizer may keep the primary for a while.
            ending.finish(
                    new Draft.Patches(new JsonObject(), patches.status()),
                    Verdict.waiting(State.DELETING, "Cleaned up.", false));
        }
        scope.primary().finalizer(false);
        return Verdict.DELETING;
    }
}
