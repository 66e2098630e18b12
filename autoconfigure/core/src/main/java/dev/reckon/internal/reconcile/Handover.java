package dev.reckon.internal.reconcile;

import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.view.State;
import org.jspecify.annotations.Nullable;

/**
 * The work of a pass whose primary is not this reconciler's: it takes back what it left there while it was, or still
 * tears it down if something would leak or be lost.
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
                if (seen.isDeleting() && needsTeardown()) {
                    return null;
                }
            }
            return new Ending.Ignored(wasOurs ? release() : Verdict.IGNORED);
        } catch (RuntimeException e) {
            return new Ending.Ignored(Verdict.undecided(e, scope.redactor()));
        }
    }

    /** With no teardown, the garbage collector would take data together with the primary's CRD. */
    private boolean needsTeardown() {
        String uid = scope.primary().current().uid();
        return scope.finalizer().guardsAgainstALeak()
                || scope.reads().feeds().searchable().stream()
                        .filter(Stake::canHaveData)
                        .flatMap(kind -> scope.reads().claiming(kind, uid).stream())
                        .anyMatch(child -> new Existing(child).stake().mayBeData());
    }

    private Verdict release() {
        if (scope.primary().hasOwnFinalizer()) {
            String obstacle = entries.withdraw();
            if (obstacle != null) {
                return Verdict.waiting(State.IGNORED, obstacle, true);
            }
        }
        scope.restarts().leave();
        if (!needsTeardown()) {
            scope.primary().removeOwnFinalizer();
        }
        return Verdict.IGNORED;
    }
}
