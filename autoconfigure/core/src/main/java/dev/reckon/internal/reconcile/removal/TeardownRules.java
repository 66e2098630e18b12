package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Decides what becomes of the children when their primary is deleted, and what has to be done before that day. */
public final class TeardownRules {
    private TeardownRules() {}

    /**
     * Decides on all children. They go level by level, since a child may use one of a lower order without saying so.
     *
     * @param withKind whether the primary's CRD is being deleted
     * @param claimsIn the namespaces in which its StatefulSets have made claims that outlast them
     */
    public static List<Removal> decide(
            ObjectKey primary, boolean withKind, List<Existing> children, Set<String> claimsIn, OtherClusters others) {
        Reason motive = (withKind ? Gate.Motive.KIND_DELETED : Gate.Motive.TORN_DOWN).of(primary);
        Dependencies dependencies = new Dependencies(children, primary.ref());
        Survivors survivors = new Survivors(dependencies, children);
        for (Existing child : children) {
            if (Gate.judge(child, motive) instanceof Decision.Hold hold) {
                survivors.keep(child, hold.reason());
            }
        }
        survivors.follow();
        survivors.keepOnceForClaims(claimsIn);
        survivors.keepFor(others, children);
        List<Removal> removals = new ArrayList<>();
        for (Existing child : children) {
            Reason stays = survivors.reasonFor(child.key());
            Decision decision = stays != null
                    ? spare(child, stays)
                    : child.state().isDeleting()
                            ? new Decision.Hold(Removal.Wait.GOING.of())
                            : Gate.judge(child, motive);
            removals.add(new Removal(
                    child, decision, dependencies.rank(child), other -> dependencies.mayWaitFor(other, child)));
        }
        removals.sort(Removal.ORDER);
        return removals;
    }

    /**
     * Returns the decisions that take the owner reference from the children that may have to outlive a living primary.
     * The garbage collector asks no one, and a foreground deletion or a stale restore sets it to work with no teardown.
     */
    public static List<Removal> detach(
            ObjectKey primary, List<Existing> children, Set<String> claimsIn, boolean canHaveData) {
        List<Removal> mends = new ArrayList<>();
        for (Removal removal : decide(primary, false, children, claimsIn, OtherClusters.NONE)) {
            Existing child = removal.child();
            Decision decision = child.stake() == Stake.DATA || (canHaveData && child.isOnce())
                    ? spare(child, Gate.Rule.HOLDS_DATA.of(""))
                    : removal.decision();
            if (decision instanceof Decision.Mend) {
                mends.add(new Removal(child, decision));
            }
        }
        return mends;
    }

    private static Decision spare(Existing child, Reason reason) {
        return child.state().hasController() && !child.state().isDeleting()
                ? new Decision.Mend(child.placement().detachedIf(true), null, reason)
                : new Decision.Hold(reason);
    }
}
