package dev.reckon.internal.decide;

import dev.reckon.internal.model.ObjectKey;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the existing children of one primary depend on each other: as they were declared, and by what they mount. */
final class Dependencies {
    private final Map<String, Existing> byMark = new HashMap<>();
    private final Map<String, Existing> providers = new HashMap<>();
    private final Map<ObjectKey, Integer> ranks = new HashMap<>();
    private final Map<ObjectKey, ObjectKey> keptUsers = new HashMap<>();

    Dependencies(Collection<Existing> children) {
        for (Existing child : children) {
            byMark.put(child.mark(), child);
            if (!child.provides().isEmpty()) {
                providers.put(child.provides(), child);
            }
        }
        // Ranks are worked out from the lowest order upwards, so that a long chain of needs does not make a deep
        // recursion.
        children.stream()
                .sorted(Comparator.comparingInt(child -> child.placement().order()))
                .forEach(this::rank);
        children.stream()
                .filter(child -> child.placement().retain() && !child.deleting())
                .forEach(kept -> keepFor(kept.key(), kept));
    }

    /** Returns the children that one was written after. */
    Stream<Existing> declaredNeedsOf(Existing user) {
        return user.needs().all().stream().map(byMark::get).filter(Objects::nonNull);
    }

    /** Returns the children that one was written after, mounts or lives in. */
    Stream<Existing> needsOf(Existing user) {
        return Stream.concat(declaredNeedsOf(user), physicalNeedsOf(user));
    }

    /** Returns a child that is marked to be kept and cannot exist without this one, if there is one. */
    @Nullable
    ObjectKey keptUserOf(Existing child) {
        return keptUsers.get(child.key());
    }

    /**
     * Returns a child's place in the order of removal, in which the highest go first. That is its declared order,
     * raised above whatever it mounts: a claim does not finish going while a Pod has it, so a Pod that had to wait for
     * its claim would wait for ever. Where the two contradict each other, the mount wins.
     */
    int rank(Existing child) {
        Integer known = ranks.get(child.key());
        if (known != null) {
            return known;
        }
        // Only claims, volumes, Namespaces and CRDs are physical needs, and their own declared needs are ignored here.
        // So the recursion cannot meet a cycle.
        int order = child.placement().order();
        Stream<Existing> below = child.stake() == Stake.DATA
                ? physicalNeedsOf(child)
                : Stream.concat(
                        physicalNeedsOf(child),
                        declaredNeedsOf(child).filter(need -> need.placement().order() < order));
        int rank = below.mapToInt(need -> rank(need) + 1).reduce(order, Math::max);
        ranks.put(child.key(), rank);
        return rank;
    }

    /** Returns the order in which the children are dealt with. */
    Comparator<Existing> highestFirst() {
        return Comparator.comparingInt(this::rank).reversed().thenComparing(Existing::key);
    }

    private Stream<Existing> physicalNeedsOf(Existing user) {
        return user.uses().stream().map(providers::get).filter(Objects::nonNull);
    }

    private void keepFor(ObjectKey kept, Existing user) {
        physicalNeedsOf(user).forEach(need -> {
            if (keptUsers.putIfAbsent(need.key(), kept) == null) {
                keepFor(kept, need);
            }
        });
    }
}
