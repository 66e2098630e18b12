package dev.reckon.internal.reconcile.roll;

import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import dev.reckon.internal.reconcile.removal.PassFacts;
import java.time.Duration;
import java.util.Comparator;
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
public final class Rolls {
    private final Notes record;
    private final Map<String, DeclaredRoll> byGroup = new LinkedHashMap<>();

    public Rolls(Notes record) {
        this.record = record;
    }

    public DeclaredRoll add(String group, DeclaredRoll roll) {
        if (byGroup.putIfAbsent(group, roll) != null) {
            throw new TerminalException("The roll \"" + group
                    + "\" is declared twice in one pass. Give it all its members at once, or give each group a name.");
        }
        return roll;
    }

    /**
     * Lets each roll take its step, unless the pass has failed or has worked from a spec that is outdated by now.
     *
     * @param removable tells which undeclared children the pruning would let go, given the holds on former members
     * @param complete whether the pass may prune at all
     */
    public void advance(
            List<StoredObject> undeclared,
            Function<Map<ObjectKey, Optional<Reason>>, Set<ObjectKey>> removable,
            PassFacts pass,
            boolean complete) {
        byGroup.forEach((group, roll) -> {
            List<StoredObject> former = undeclared.stream()
                    .filter(child -> group.equals(Workloads.rollOf(child)))
                    .toList();
            if (!pass.outdated()) {
                roll.enrol(former, complete);
            }
            if (!pass.failed() && !pass.changedSpec()) {
                Set<ObjectKey> free = former.isEmpty()
                        ? Set.of()
                        : removable.apply(
                                former.stream().collect(Collectors.toMap(StoredObject::key, pod -> Optional.empty())));
                roll.advance(former, free::contains, complete);
            }
        });
    }

    /**
     * Returns why each former member and each of its claims stays. Only one that its roll has released in this pass has
     * no such reason.
     */
    public Map<ObjectKey, Optional<Reason>> holdsAmong(List<StoredObject> undeclared) {
        Map<ObjectKey, Optional<Reason>> holds = new HashMap<>();
        for (StoredObject child : undeclared) {
            String group = Workloads.rollOf(child);
            if (group != null) {
                DeclaredRoll roll = byGroup.get(group);
                holds.put(
                        child.key(),
                        roll == null ? Optional.of(RollRules.Wait.NO_ROLL.of(group)) : roll.holdOn(child.key()));
            }
        }
        byGroup.values().forEach(roll -> roll.holdClaims(holds));
        record.all(NoteId.ROLL).values().stream()
                .map(note -> RollNote.of(Trees.text(note, "group"), note))
                .filter(note -> !byGroup.containsKey(note.group()))
                .forEach(note -> note.holdClaims(pod -> false, holds));
        return holds;
    }

    /** Returns the roll that has declared a child, if one has. */
    public @Nullable String groupOf(ObjectKey child) {
        return byGroup.entrySet().stream()
                .filter(roll -> roll.getValue().members.declared().containsKey(child))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    public void afterPruning() {
        byGroup.values().forEach(DeclaredRoll::afterPruning);
    }

    public boolean isEmpty() {
        return byGroup.isEmpty();
    }

    /** Returns why the primary is not ready although no child shows that, if a roll knows. */
    @Nullable
    public String obstacle() {
        return byGroup.values().stream()
                .flatMap(roll -> roll.obstacle().stream())
                .findFirst()
                .orElse(null);
    }

    public @Nullable Duration lookAgain() {
        return byGroup.values().stream()
                .map(DeclaredRoll::lookAgain)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
