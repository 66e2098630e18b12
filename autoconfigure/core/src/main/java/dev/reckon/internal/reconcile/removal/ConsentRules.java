package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides which children lose the options that are stored on them, and that would let them go. */
public final class ConsentRules {

    private ConsentRules() {}

    /** Returns the children that a teardown would take, that could not be made again, and that are not declared. */
    public static List<ObjectKey> inDoubt(List<Removal> teardown, Set<ObjectKey> declared) {
        return teardown.stream()
                .filter(Removal::goes)
                .map(Removal::child)
                .filter(child -> child.stake().mayBeData() || child.isOnce() || child.isCredential())
                .map(Existing::key)
                .filter(key -> !declared.contains(key))
                .toList();
    }

    /**
     * Returns the decisions that take from each child what its declaration has withdrawn. Data that is not declared
     * loses whatever a child of its kind does, since nothing else could reach a claim that a scale-down has left. It
     * comes first, as only the old marks of the declared child show that there is a withdrawal.
     *
     * @param declared the placements of the children that are declared so far
     * @param inDoubt the children to keep whatever their options
     */
    public static List<Removal> withdrawals(
            List<Existing> children, Map<ObjectKey, Placement> declared, List<ObjectKey> inDoubt) {
        List<Existing> withdrawing = children.stream()
                .filter(child ->
                        child.placement().allowsMoreThan(declared.getOrDefault(child.key(), child.placement())))
                .toList();
        List<Removal> mends = new ArrayList<>();
        for (Existing child : children) {
            Placement left = inDoubt.contains(child.key()) ? child.placement().retained() : child.placement();
            boolean follows =
                    !declared.containsKey(child.key()) && child.stake().mayBeData() && left.wasDeclared();
            for (Existing other : withdrawing) {
                if (other.key().equals(child.key())
                        || (follows
                                && child.state()
                                        .kind()
                                        .is(other.key().group(), other.key().kind()))) {
                    left = left.narrowedLike(other.placement(), declared.getOrDefault(other.key(), left));
                }
            }
            // Data stays without RETAIN too, and is then named.
            left = follows && child.stake() == Stake.DATA && left.retain() && !inDoubt.contains(child.key())
                    ? child.placement().withoutConsent()
                    : left;
            if (child.placement().allowsMoreThan(left)) {
                mends.add(new Removal(child, new Decision.Mend(left, null, Why.MARKS_DIFFER.of())));
            }
        }
        mends.sort(
                Comparator.comparing(mend -> declared.containsKey(mend.child().key())));
        return mends;
    }
}
