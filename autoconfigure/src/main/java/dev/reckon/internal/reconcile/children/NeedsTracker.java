package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares what a child is declared after with what it was last written after. */
final class NeedsTracker {
    private final Ownership ownership;
    private final ChildFinder finder;
    private final Set<ObjectKey> declared;

    /** The set is a live view of the children that the pass has declared so far. */
    NeedsTracker(Ownership ownership, ChildFinder finder, Set<ObjectKey> declared) {
        this.ownership = ownership;
        this.finder = finder;
        this.declared = declared;
    }

    /** Returns a need that is new to the child and not ready, if it has one. */
    @Nullable
    DeclaredChild<?> firstUnmet(DeclaredChild<?> child, StoredObject state) {
        return child.declaration.needs().stream()
                .filter(need -> !need.isSettled() && isNew(need, state))
                .findFirst()
                .orElse(null);
    }

    /** Returns what to store on a child that waits: its new needs that are ready now have been ready once. */
    @Nullable
    Needs whileHeld(DeclaredChild<?> child, StoredObject state) {
        Needs stored = Needs.storedOn(state);
        if (stored == null || firstUnmet(child, state) == null) {
            return stored;
        }
        Set<String> met = new HashSet<>(stored.current());
        child.declaration.needs().stream().filter(DeclaredChild::isSettled).forEach(need -> met.add(mark(need.key)));
        return new Needs(met, stored.former());
    }

    /**
     * Returns what to store on a child that is written.
     *
     * @param state null if it is created
     */
    Needs whenWritten(DeclaredChild<?> child, @Nullable StoredObject state) {
        Set<String> current =
                child.declaration.needs().stream().map(need -> mark(need.key)).collect(Collectors.toSet());
        Needs stored = state == null ? Needs.NONE : Needs.storedOn(state);
        Set<String> former = new HashSet<>();
        if (stored == null) {
            // It may have come after any child of a lower order.
            int order = Placement.storedOn(requireNonNull(state)).order();
            finder.all(other -> !declared.contains(other.key())
                            && Placement.storedOn(other).order() < order)
                    .forEach(other -> former.add(mark(other.key())));
        } else if (!current.containsAll(stored.all())) {
            Set<String> earlier = stored.all();
            finder.all(other -> earlier.contains(mark(other.key()))).forEach(other -> former.add(mark(other.key())));
        }
        former.removeAll(current);
        return new Needs(current, former);
    }

    private boolean isNew(DeclaredChild<?> need, StoredObject state) {
        Needs stored = Needs.storedOn(state);
        if (stored != null) {
            return !stored.current().contains(mark(need.key));
        }
        // A child of format 1 cannot have come after one that was created since it was last applied.
        ManagedFields applied = state.appliedBy(ownership.manager());
        String writtenAt = applied == null ? state.metadataText("creationTimestamp") : applied.time();
        StoredObject needed = need.state();
        return needed == null || needed.metadataText("creationTimestamp").compareTo(writtenAt) > 0;
    }

    private String mark(ObjectKey key) {
        return Needs.mark(key, ownership.owner().ref());
    }
}
