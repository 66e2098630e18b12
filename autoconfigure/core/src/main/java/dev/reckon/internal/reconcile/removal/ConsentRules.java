package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which children lose the options that are stored on them, and that would let them go. */
public final class ConsentRules {

    private ConsentRules() {}

    /** Returns the children that a teardown would take, that could not be made again, and that are not declared. */
    public static List<ObjectKey> inDoubt(List<Removal> teardown, Set<ObjectKey> declared) {
        return atStake(teardown)
                .map(Existing::key)
                .filter(key -> !declared.contains(key))
                .toList();
    }

    /**
     * As {@link #inDoubt}, after a replay. Data that it would have changed is in doubt too, since a field of its own
     * may say what goes with it, as a StatefulSet's {@code whenDeleted} does.
     *
     * @param copies what the replay has made of the children that it has declared
     * @param endedEarly whether it may not have got to the others
     */
    public static List<ObjectKey> inDoubtAfterReplay(
            List<Removal> teardown, Map<ObjectKey, StoredObject> copies, boolean endedEarly) {
        return atStake(teardown)
                .filter(child -> {
                    StoredObject copy = copies.get(child.key());
                    return copy == null ? endedEarly : child.stake().mayBeData() && revises(copy, child.state());
                })
                .map(Existing::key)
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

    private static Stream<Existing> atStake(List<Removal> teardown) {
        return teardown.stream()
                .filter(removal -> removal.decision() instanceof Decision.Remove)
                .map(Removal::child)
                .filter(child -> child.stake().mayBeData() || child.isOnce() || child.isCredential());
    }

    /** The spec alone would not tell, since a copy lacks the server's defaults. A claim has no such field. */
    private static boolean revises(StoredObject copy, StoredObject stored) {
        return !stored.kind().is("", "PersistentVolumeClaim")
                && !Objects.equals(
                        copy.annotations().get(Marks.DIGEST),
                        stored.annotations().get(Marks.DIGEST))
                && !Trees.same(copy.tree("spec"), stored.tree("spec"));
    }
}
