package dev.reckon.internal.reconcile.children;

import dev.reckon.TerminalException;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.RollRules;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rolls of one pass. */
final class Rolls {
    private static final Duration HOOK_RETRY = Duration.ofSeconds(1);

    private final Map<String, DeclaredRoll> byGroup = new LinkedHashMap<>();

    DeclaredRoll add(String group, DeclaredRoll roll) {
        if (byGroup.putIfAbsent(group, roll) != null) {
            throw new TerminalException("The roll \"" + group
                    + "\" is declared twice in one pass. Give it all its members at once, or give each group a name.");
        }
        return roll;
    }

    /**
     * Lets each roll take its step.
     *
     * @param removable tells which undeclared children the pruning would let go, given the holds on former members
     * @param current false if the pass has failed, or has worked from a spec that is outdated by now
     */
    void advance(
            List<StoredObject> undeclared,
            Function<Map<ObjectKey, Optional<Reason>>, Set<ObjectKey>> removable,
            boolean current) {
        if (current) {
            byGroup.forEach((group, roll) -> {
                List<StoredObject> former = undeclared.stream()
                        .filter(child -> group.equals(groupOf(child)))
                        .toList();
                roll.advance(
                        former,
                        former.isEmpty()
                                ? Set.of()
                                : removable.apply(former.stream()
                                        .collect(Collectors.toMap(StoredObject::key, pod -> Optional.empty()))));
            });
        }
    }

    /** Returns why each former member stays. Only one that its roll has released in this pass has no such reason. */
    Map<ObjectKey, Optional<Reason>> holdsAmong(List<StoredObject> undeclared) {
        Map<ObjectKey, Optional<Reason>> holds = new HashMap<>();
        for (StoredObject child : undeclared) {
            String group = groupOf(child);
            if (group != null) {
                DeclaredRoll roll = byGroup.get(group);
                holds.put(
                        child.key(),
                        roll == null ? Optional.of(RollRules.Wait.NO_ROLL.of(group)) : roll.holdOn(child.key()));
            }
        }
        return holds;
    }

    private static @Nullable String groupOf(StoredObject child) {
        return child.kind().is("", "Pod") ? child.annotations().get(Marks.ROLL) : null;
    }

    boolean isEmpty() {
        return byGroup.isEmpty();
    }

    /** Returns why the primary is not ready in a pass that has removed a member: others may be left to follow it. */
    @Nullable
    String removalUnderWay() {
        return byGroup.values().stream()
                .map(DeclaredRoll::released)
                .filter(Objects::nonNull)
                .findFirst()
                .map(pod -> "Waiting for " + pod + ": it is leaving its roll.")
                .orElse(null);
    }

    /** Returns when a hook is to be asked again, if one is. */
    @Nullable
    Duration lookAgain() {
        return byGroup.values().stream().anyMatch(DeclaredRoll::polls) ? HOOK_RETRY : null;
    }
}
