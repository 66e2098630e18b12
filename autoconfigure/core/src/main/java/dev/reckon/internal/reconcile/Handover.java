package dev.reckon.internal.reconcile;

import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.view.State;
import org.jspecify.annotations.Nullable;

/**
 * The work of a pass whose primary is not this reconciler's: it takes back what it left there while it was, or still
 * tears it down if something would leak.
 */
final class Handover {
    private final TypedReconciler<?> reconciler;
    private final PassScope scope;
    private final StatusEntries entries;

    Handover(TypedReconciler<?> reconciler, PassScope scope, StatusEntries entries) {
        this.reconciler = reconciler;
        this.scope = scope;
        this.entries = entries;
    }

    /** Returns null if the pass is to go on. */
    @Nullable
    Ending run() {
        StoredObject seen = scope.primary().current();
        // A former operator's finalizer shows nothing, as that operator may still run the other classes.
        boolean wasOurs = scope.primary().hasOwnFinalizer()
                || scope.reads().feeds().spec().names().stream()
                        .anyMatch(name -> seen.isManagedBy(Marks.manager(name)));
        try {
            if (reconciler.handles(seen)) {
                return null;
            }
        } catch (RuntimeException e) {
            if (wasOurs) {
                throw e;
            }
            return new Ending.Ignored(Verdict.undecided(e, scope.redactor()));
        }
        try {
            if (scope.primary().hasOwnFinalizer()) {
                scope.reads().tolerateAbsence();
                scope.record().open();
                if (seen.isDeleting() && scope.finalizer().guardsAgainstALeak()) {
                    return null;
                }
            }
            return new Ending.Ignored(wasOurs ? release() : Verdict.IGNORED);
        } catch (RuntimeException e) {
            return new Ending.Ignored(Verdict.undecided(e, scope.redactor()));
        }
    }

    private Verdict release() {
        if (scope.primary().hasOwnFinalizer()) {
            String obstacle = entries.withdraw();
            if (obstacle != null) {
                return Verdict.waiting(State.IGNORED, obstacle, true);
            }
        }
        scope.restarts().leave();
        if (!scope.finalizer().guardsAgainstALeak()) {
            scope.primary().removeOwnFinalizer();
        }
        return Verdict.IGNORED;
    }
}
