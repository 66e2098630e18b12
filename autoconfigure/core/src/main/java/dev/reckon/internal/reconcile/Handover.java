package dev.reckon.internal.reconcile;

import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.view.State;
import org.jspecify.annotations.Nullable;

/**
 * The work of a pass whose primary is not this reconciler's: it takes back what it left there while it was, or still
 * tears it down if something would leak or be lost.
 */
final class Handover {
    private final TypedReconciler<?> reconciler;
    private final Owner owner;
    private final TrackedReads reads;
    private final Redactor redactor;
    private final StatusEntries entries;

    Handover(TypedReconciler<?> reconciler, Owner owner, TrackedReads reads, Redactor redactor, StatusEntries entries) {
        this.reconciler = reconciler;
        this.owner = owner;
        this.reads = reads;
        this.redactor = redactor;
        this.entries = entries;
    }

    /** Returns null if the pass is to go on. */
    @Nullable
    Ending run() {
        StoredObject seen = owner.writer().current();
        // A former operator's finalizer shows nothing, as that operator may still run the other classes.
        boolean wasOurs = owner.writer().hasOwnFinalizer()
                || reads.feeds().spec().names().stream().anyMatch(name -> seen.isManagedBy(Marks.manager(name)));
        try {
            if (reconciler.handles(seen)) {
                return null;
            }
        } catch (RuntimeException e) {
            if (wasOurs) {
                throw e;
            }
            return Ending.ignored(Verdict.undecided(e, redactor));
        }
        try {
            if (owner.writer().hasOwnFinalizer()) {
                reads.tolerateAbsence();
                owner.record().open();
                if (seen.isDeleting() && needsTeardown()) {
                    return null;
                }
            }
            return Ending.ignored(wasOurs ? release() : Verdict.IGNORED);
        } catch (RuntimeException e) {
            return Ending.ignored(Verdict.undecided(e, redactor));
        }
    }

    /** With no teardown, the garbage collector would take data together with the primary's CRD. */
    private boolean needsTeardown() {
        String uid = owner.writer().current().uid();
        return owner.finalizer().guardsAgainstALeak()
                || reads.searchable().stream()
                        .filter(Stake::canHaveData)
                        .flatMap(kind -> reads.claiming(kind, uid).stream())
                        .anyMatch(child -> new Existing(child).stake().mayBeData());
    }

    private Verdict release() {
        if (owner.writer().hasOwnFinalizer()) {
            String obstacle = entries.withdraw();
            if (obstacle != null) {
                return Verdict.waiting(State.IGNORED, obstacle, true);
            }
        }
        owner.restarts().leave();
        if (!needsTeardown()) {
            owner.writer().removeOwnFinalizer();
        }
        return Verdict.IGNORED;
    }
}
