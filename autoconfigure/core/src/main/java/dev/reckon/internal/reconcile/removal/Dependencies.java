package dev.reckon.internal.reconcile.removal;

import dev.reckon.Ref;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the existing children of one primary depend on each other: as they were declared, and by what they are. */
final class Dependencies {
    private final Map<ObjectKey, Existing> byKey = new HashMap<>();
    private final Map<String, Existing> byMark = new HashMap<>();
    private final Map<String, Existing> definitions = new HashMap<>();
    private final Map<Ref, List<Existing>> claimsByPrefix = new HashMap<>();
    private final List<Existing> once = new ArrayList<>();
    private final Set<ObjectKey> used = new HashSet<>();
    private final Map<ObjectKey, Integer> ranks = new HashMap<>();

    Dependencies(Collection<Existing> children, Ref primary) {
        for (Existing child : children) {
            byKey.put(child.key(), child);
            byMark.put(Needs.mark(child.key(), primary), child);
            definitions.put(child.definedKind(), child);
            if (child.state().kind().is("", "PersistentVolumeClaim")) {
                claimsByPrefix
                        .computeIfAbsent(
                                new Ref(
                                        child.key().namespace(),
                                        child.key().name().replaceFirst("\\d+$", "")),
                                unused -> new ArrayList<>())
                        .add(child);
            }
            if (child.isOnce() && !child.stake().mayBeData()) {
                once.add(child);
            }
        }
        children.forEach(child -> physicalNeedsOf(child).forEach(need -> used.add(need.key())));
        // Ranks are worked out from the lowest order upwards, so that a long chain of needs does not make a deep
        // recursion.
        children.stream()
                .sorted(Comparator.comparingInt(child -> child.placement().order()))
                .forEach(this::rank);
    }

    static ObjectKey namespace(String name) {
        return new ObjectKey("", "Namespace", "", name);
    }

    /**
     * Returns the children that one was written after, and those that it mounted or read before it was last written.
     */
    Stream<Existing> declaredNeedsOf(Existing user) {
        return Needs.storedOn(user.state()).all().stream().map(byMark::get).filter(Objects::nonNull);
    }

    /** Returns the children that would take one with them: its Namespace, its CRD and its volume. */
    Stream<Existing> containersOf(Existing child) {
        ObjectKey key = child.key();
        return Stream.of(
                        byKey.get(namespace(key.namespace())),
                        definitions.get(key.group() + "/" + key.kind()),
                        byKey.get(new ObjectKey("", "PersistentVolume", "", child.volume())))
                .filter(Objects::nonNull);
    }

    /**
     * Returns the children that one's Pods mount or read. A StatefulSet takes a claim that has the name that it would
     * give.
     */
    Stream<Existing> inputsOf(Existing user) {
        return Stream.concat(
                user.inputs().stream().map(byKey::get).filter(Objects::nonNull),
                user.claimPrefixes()
                        .flatMap(prefix ->
                                claimsByPrefix
                                        .getOrDefault(new Ref(user.key().namespace(), prefix), List.of())
                                        .stream()));
    }

    /** Returns the children that one needs in any way, and that therefore go after it. */
    Set<ObjectKey> needsOf(Existing user) {
        return Stream.concat(declaredNeedsOf(user), physicalNeedsOf(user))
                .map(Existing::key)
                .collect(Collectors.toSet());
    }

    /**
     * Returns a child's place in the order of removal, in which the highest go first. That is its declared order,
     * raised above whatever it uses: a claim does not finish going while a Pod has it, so a Pod that had to wait for
     * its claim would wait for ever. Where the two contradict each other, the use wins.
     */
    int rank(Existing child) {
        Integer known = ranks.get(child.key());
        if (known != null) {
            return known;
        }
        // It stands during the recursion, which therefore ends even if children need each other.
        int order = child.placement().order();
        ranks.put(child.key(), order);
        Stream<Existing> declared = used.contains(child.key())
                ? Stream.empty()
                : declaredNeedsOf(child).filter(need -> need.placement().order() < order);
        int rank = Stream.concat(physicalNeedsOf(child), declared)
                .mapToInt(need -> rank(need) + 1)
                .reduce(order, Math::max);
        ranks.put(child.key(), rank);
        return rank;
    }

    /**
     * Data needs every {@code once} child, since any of those may be its password. A Namespace or CRD may contain them.
     */
    private Stream<Existing> physicalNeedsOf(Existing user) {
        boolean locked = user.stake().mayBeData()
                && user.definedKind().isEmpty()
                && !user.state().kind().is("", "Namespace");
        return Stream.of(containersOf(user), inputsOf(user), locked ? once.stream() : Stream.<Existing>empty())
                .flatMap(Function.identity());
    }

    /**
     * Returns whether a child may have to wait until another is gone. A grant waits only if it is for accounts among
     * the children, and the other is a custom resource with a finalizer. A controller among them may need the grant to
     * remove that.
     */
    boolean mayWaitFor(ObjectKey child, Existing other) {
        Existing grant = byKey.get(child);
        return grant == null
                || grant.stake() != Stake.GRANT
                || (!other.state().kind().isBuiltIn()
                        && !other.state().finalizers().isEmpty()
                        && grant.subjects().allMatch(byKey::containsKey));
    }
}
