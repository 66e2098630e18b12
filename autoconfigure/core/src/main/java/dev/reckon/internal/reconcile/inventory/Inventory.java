package dev.reckon.internal.reconcile.inventory;

import dev.reckon.Ref;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.children.DesiredState;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the primary's record says of its children: that which could not be found out again once they are gone or out of
 * sight.
 */
public record Inventory(
        OnceChildren once, JobRuns jobs, ChildKinds kinds, KeptReplicas replicas, EarlierClaims claims) {
    /** Returns the decision on a child that must not be made again, or null if the rules are to decide. */
    @Nullable
    public Decision verdict(
            DeclaredChild<?> child, @Nullable StoredObject holder, boolean isOurs, @Nullable DesiredState desired) {
        if (holder != null && !isOurs) {
            return null;
        }
        Decision run = jobs.verdict(child, holder, desired);
        if (run != null) {
            return run;
        } else if (child.declaration.mode() == Mode.ONCE) {
            return once.verdict(child, holder);
        }
        return desired == null ? null : claims.verdict(child, holder, desired);
    }

    /** Takes in how the pass has left a declared child. */
    public void settled(DeclaredChild<?> child, @Nullable DesiredState desired) {
        StoredObject state = child.state();
        jobs.note(child, desired);
        if (child.declaration.mode() == Mode.ONCE) {
            once.settled(child);
        } else if (state != null && !state.isDeleting()) {
            replicas.settled(state, desired);
        }
    }

    /** Forgets an object that the reconciler itself deletes, which is how it asks for a new one. */
    public void forget(KindId kind, Ref object) {
        once.forget(kind, object);
        if (kind.equals(KindId.JOB)) {
            jobs.forget(object);
        }
    }

    /** Drops what a pass that has declared all its children shows to be of no more use. */
    public void tidy(Set<ObjectKey> declared) {
        jobs.keepOnly(declared);
        replicas.keepOnly(declared);
        once.tidy();
        kinds.tidy(declared);
    }
}
