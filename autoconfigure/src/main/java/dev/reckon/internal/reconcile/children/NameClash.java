package dev.reckon.internal.reconcile.children;

import dev.reckon.ChildOption;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;

/** Deals with an object that has a declared child's name, and is not that child. */
final class NameClash {
    /** What to do next. */
    enum Step {
        ADOPT,
        LOOK_AGAIN,
        GIVE_UP
    }

    private final TrackedReads reads;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final ApplyMemo memo;
    private final Reclaimer reclaimer;
    private final Adoption adoption;
    private final ChildRemover remover;

    NameClash(
            TrackedReads reads,
            PrimaryWriter primary,
            Ownership ownership,
            ApplyMemo memo,
            Reclaimer reclaimer,
            Adoption adoption,
            ChildRemover remover) {
        this.reads = reads;
        this.primary = primary;
        this.ownership = ownership;
        this.memo = memo;
        this.reclaimer = reclaimer;
        this.adoption = adoption;
        this.remover = remover;
    }

    Step resolve(DeclaredChild<?> child, StoredObject foreign) {
        if (reclaimer.takeDeclared(foreign, memo.hasHadAnotherOwner(foreign))) {
            return Step.LOOK_AGAIN;
        } else if (!foreign.isDeleting() && ownership.isLeftBehind(foreign)) {
            primary.confirmAlive();
            remover.makeWay(
                    foreign,
                    "it belongs to a deleted resource of the same name, and only awaits the garbage collector");
            return Step.LOOK_AGAIN;
        }
        Adoption.Refusal refusal =
                foreign.isDeleting() ? null : adoption.refusal(foreign, child.has(ChildOption.ADOPT));
        if (refusal == null && !foreign.isDeleting()) {
            return Step.ADOPT;
        }
        // Watched by name, so that its end wakes the owner.
        reads.track(child.kind, child.ref);
        StoredObject labelled = reads.child(child.kind, child.ref);
        StoredObject watched = labelled != null ? labelled : reads.byName(child.kind, child.ref);
        if (watched == null || !watched.uid().equals(foreign.uid()) || ownership.isOurs(watched)) {
            return Step.LOOK_AGAIN;
        }
        if (refusal == null) {
            child.fail("ChildNameTaken", null, ChildStatus.terminating(foreign), null);
        } else {
            child.fail("ChildNameTaken", null, ChildStatus.failed(refusal.why()), refusal.retryAfter());
        }
        return Step.GIVE_UP;
    }
}
