package dev.reckon.internal.reconcile;

import dev.reckon.ClusterException;
import dev.reckon.Pruning;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells inferred pruning what to make of a pass that does nothing. If the spec is the one that the last pass to do
 * something worked from, the reconciler is taken to pause, as with a test for an annotation, and the children stay
 * until it does something again. If the spec has changed, it is taken to want no children. The condition
 * {@code ChildrenKept} carries either finding over a restart.
 */
public final class IdleRule {
    private static final String REASON = "PassDidNothing";
    private static final long EARLIER = -1;

    /**
     * What the passes so far have shown.
     *
     * @param edition of the spec that the last pass to do anything worked from
     */
    public record Memo(long edition, boolean holding) {}

    private final OperatorSpec spec;
    private final PrimaryWriter primary;
    private final StoredObject seen;
    private final BooleanSupplier used;
    private final BooleanSupplier childrenAtStake;
    private final long edition;
    private boolean holding;

    /**
     * @param used tells whether this pass has done anything
     * @param memo null to go by the primary's status
     */
    IdleRule(
            OperatorSpec spec,
            PrimaryWriter primary,
            BooleanSupplier used,
            BooleanSupplier childrenAtStake,
            @Nullable Memo memo) {
        this.spec = spec;
        this.primary = primary;
        this.seen = primary.current();
        this.used = () -> spec.pruning() == Pruning.EXPLICIT || used.getAsBoolean();
        this.childrenAtStake = childrenAtStake;
        if (memo != null) {
            edition = memo.edition();
            holding = memo.holding();
            return;
        }
        String stored = spec.keepsCondition() ? Trees.text(Conditions.find(seen.tree("status"), type()), "status") : "";
        long reported = primary.reportedGeneration();
        edition = stored.equals("False") || (reported != 0 && reported != seen.generation())
                ? EARLIER
                : primary.edition(seen);
        holding = stored.equals("True");
    }

    /** Takes in that the reconciler has returned, and returns whether the children stay because it did nothing. */
    boolean afterReturn() {
        holding |= !used.getAsBoolean() && seen.generation() != 0 && !isEdited() && childrenAtStake.getAsBoolean();
        return isHolding();
    }

    boolean isHolding() {
        return holding && !used.getAsBoolean();
    }

    /** A pass that did nothing says nothing about readiness. It does show that an earlier pass's error is over. */
    boolean leavesReadiness(Verdict verdict) {
        if (!isHolding() || verdict.state() != State.WAITING) {
            return false;
        }
        Verdict stored = Verdict.storedOn(seen, spec);
        return stored == null
                || stored.state() != State.FAILED
                || stored.reason().startsWith("Child");
    }

    WantedCondition condition() {
        if (isHolding()) {
            return new WantedCondition(
                    type(),
                    true,
                    REASON,
                    "The children are kept, because a pass did nothing although the spec had not changed.");
        }
        return !used.getAsBoolean() && !seen.isDeleting() && isEdited() && areChildrenLeft()
                ? new WantedCondition(
                        type(),
                        false,
                        REASON + "AfterEdit",
                        "The spec has changed, and no pass has declared a child since.")
                : WantedCondition.absent(type(), REASON);
    }

    Memo memo() {
        return used.getAsBoolean() ? new Memo(primary.edition(primary.accounted()), false) : new Memo(edition, holding);
    }

    private boolean isEdited() {
        return edition != primary.edition(seen);
    }

    // A pass that has failed because it cannot see its children must still be able to report that.
    private boolean areChildrenLeft() {
        try {
            return childrenAtStake.getAsBoolean();
        } catch (ClusterException unseen) {
            return true;
        }
    }

    private String type() {
        return spec.conditionBeside("ChildrenKept");
    }
}
