package dev.reckon.internal.reconcile.inventory;

import dev.reckon.ChildOption;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells a further {@code once} Secret from an old one under a new name, which would be a new password over old data.
 * Only the end of a pass shows whether the old ones are still declared, so a Secret that comes before one of them is
 * made by the next pass.
 */
public final class NewSecrets {
    private final Predicate<ObjectKey> isDeclared;
    private final Set<ObjectKey> cleared;
    private final Set<ObjectKey> asked = new HashSet<>(0);
    private List<StoredObject> old = List.of();

    /** @param cleared what {@link #cleared} has returned after the last pass */
    public NewSecrets(Predicate<ObjectKey> isDeclared, Set<ObjectKey> cleared) {
        this.isDeclared = isDeclared;
        this.cleared = cleared;
    }

    /**
     * Returns the refusal of a child that is about to be made, given the {@code once} Secrets that stand beside data.
     */
    @Nullable
    Decision verdict(DeclaredChild<?> child, List<StoredObject> besideData) {
        if (!child.kind.equals(KindId.SECRET) || child.declaration.options().contains(ChildOption.PRUNE)) {
            return null;
        }
        old = besideData;
        ObjectKey predecessor = firstUndeclared();
        if (predecessor == null) {
            return null;
        }
        asked.add(child.key);
        return cleared.contains(child.key) ? null : new Decision.Refuse(Why.ONCE_RENAMED.of(predecessor), null);
    }

    /** Returns the Secrets that have turned out to be further ones. Call it once the reconciler has returned. */
    public Set<ObjectKey> cleared() {
        return firstUndeclared() == null ? Set.copyOf(asked) : Set.of();
    }

    /** Returns whether the next pass can make a Secret that this one has refused. */
    public boolean needAnotherPass() {
        return !cleared.containsAll(cleared());
    }

    private @Nullable ObjectKey firstUndeclared() {
        for (StoredObject secret : old) {
            if (!isDeclared.test(secret.key())) {
                return secret.key();
            }
        }
        return null;
    }
}
