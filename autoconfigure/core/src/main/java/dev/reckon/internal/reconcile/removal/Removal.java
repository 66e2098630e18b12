package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * The decision on a child that is not declared, and its place among the others. The rules give these in the order in
 * which they are to be carried out, so the executor gets through any number of levels with no further decision.
 *
 * @param rank the highest go first
 * @param holdsBack tells the children of a lower rank that have to wait until this one is gone
 */
public record Removal(Existing child, Decision decision, int rank, Predicate<ObjectKey> holdsBack) {
    static final Comparator<Removal> ORDER =
            Comparator.comparingInt(Removal::rank).reversed().thenComparing(removal -> removal.child.key());

    /** Why a child that is to go is not deleted now. */
    public enum Wait implements Reason.Code {
        GOING("it is being deleted"),
        ITS_TURN("%s has to go first"),
        OTHER_CLUSTER("%s may need it");

        private final String clause;

        Wait(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    /** Makes one that waits for no other, and holds none back. */
    Removal(Existing child, Decision decision) {
        this(child, decision, 0, any -> false);
    }

    /** Returns whether the child is to go, or is going. */
    public boolean goes() {
        return decision instanceof Decision.Remove || decision.reason().is(Wait.GOING);
    }

    /** Returns the decision for now, given the earlier removals whose children are still there. */
    public Decision after(List<Removal> lingering) {
        if (decision instanceof Decision.Remove) {
            for (Removal other : lingering) {
                if (other.rank > rank && other.holdsBack.test(child.key())) {
                    return new Decision.Hold(Wait.ITS_TURN.of(other.child.key()));
                }
            }
        }
        return decision;
    }
}
