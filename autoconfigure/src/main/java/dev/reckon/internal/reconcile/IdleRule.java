package dev.reckon.internal.reconcile;

import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the children when a pass does nothing although the spec is as it was, as with a test for a pause annotation.
 * That lasts until a pass does something again. A condition carries it over a restart.
 */
public final class IdleRule {
    private static final String REASON = "PassDidNothing";
    static final String WHY = "the last pass did nothing, although the spec had not changed";

    /**
     * What the passes so far have shown.
     *
     * @param edition of the spec that the last pass to do anything worked from
     */
    public record Memo(long edition, boolean holding) {}

    private final OperatorSpec spec;
    private final PrimaryWriter primary;
    private final StoredObject seen;
    private final long edition;
    private boolean holding;

    /** With no memo, it goes by the primary's status. */
    IdleRule(OperatorSpec spec, PrimaryWriter primary, @Nullable Memo memo) {
        this.spec = spec;
        this.primary = primary;
        this.seen = primary.current();
        if (memo != null) {
            edition = memo.edition();
            holding = memo.holding();
            return;
        }
        long reported = primary.reportedGeneration();
        edition = reported != 0 && reported != seen.generation() ? -1 : primary.edition(seen);
        holding = spec.keepsCondition() && Conditions.find(seen.tree("status"), type()) != null;
    }

    boolean isHolding() {
        return holding;
    }

    /** Takes in a pass that did nothing, and returns whether the children stay. */
    boolean holds(BooleanSupplier childrenAtStake) {
        holding |= seen.generation() != 0 && edition == primary.edition(seen) && childrenAtStake.getAsBoolean();
        return holding;
    }

    WantedCondition condition(boolean used) {
        return holding && !used
                ? new WantedCondition(
                        type(),
                        true,
                        REASON,
                        "The children are kept, because a pass did nothing although the spec had not changed.")
                : WantedCondition.absent(type(), REASON);
    }

    Memo memo(boolean used) {
        return used ? new Memo(primary.edition(primary.accounted()), false) : new Memo(edition, holding);
    }

    private String type() {
        return spec.conditionBeside("ChildrenKept");
    }
}
