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
import java.util.Set;
import java.util.function.Supplier;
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
     * @param removable tells which undeclared children the pruning would let go
     * @param current false if the pass has failed, or has worked from a spec that is outdated by now
     */
    void advance(List<StoredObject> undeclared, Supplier<Set<ObjectKey>> removable, boolean current) {
        if (current) {
            byGroup.forEach((group, roll) -> {
                List<StoredObject> former = undeclared.stream()
                        .filter(child -> group.equals(groupOf(child)))
                        .toList();
                roll.advance(former, former.isEmpty() ? Set.of() : removable.get());
            });
        }
    }

    /** Returns why each former member stays. Only one that its roll has released in this pass has no such reason. */
    Map<ObjectKey, Reason> holdsAmong(List<StoredObject> undeclared) {
        Map<ObjectKey, Reason> holds = new HashMap<>();
        for (StoredObject child : undeclared) {
            String group = groupOf(child);
            if (group != null) {
                DeclaredRoll roll = byGroup.get(group);
                holds.compute(
                        child.key(), (key, none) -> roll == null ? RollRules.Wait.NO_ROLL.of(group) : roll.holdOn(key));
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

    /** Returns when a hook is to be asked again, if one is. */
    @Nullable
    Duration lookAgain() {
        return byGroup.values().stream().anyMatch(DeclaredRoll::polls) ? HOOK_RETRY : null;
    }
}
