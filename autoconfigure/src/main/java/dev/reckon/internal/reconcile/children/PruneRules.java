package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.ChildView;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which undeclared children stay for now. That a pass did not mention a child proves little. */
final class PruneRules {
    private final Collection<DeclaredChild<?>> declared;
    private final Ref owner;

    PruneRules(Collection<DeclaredChild<?>> declared, Ref owner) {
        this.declared = declared;
        this.owner = owner;
    }

    /**
     * Returns the children to keep, each with a clause that says why.
     *
     * @param doubt why the pass may have left out any child; null if nothing suggests that
     */
    Map<ObjectKey, String> kept(List<StoredObject> prunable, @Nullable String doubt) {
        Map<ObjectKey, String> kept = new HashMap<>();
        Deque<StoredObject> staying = new ArrayDeque<>();
        List<StoredObject> cautious = prunable.stream()
                .filter(child -> !Placement.storedOn(child).alwaysPrune())
                .toList();
        BiConsumer<StoredObject, String> keep = (child, why) -> {
            if (!child.isDeleting() && kept.putIfAbsent(child.key(), why) == null) {
                staying.add(child);
            }
        };
        if (doubt != null) {
            cautious.forEach(child -> keep.accept(child, doubt));
        }
        for (DeclaredChild<?> child : declared) {
            StoredObject state = child.state();
            if (child.isFailed() || child.isRefused()) {
                prunable.stream()
                        .filter(old -> mayReplace(child, old))
                        .forEach(old -> keep.accept(old, child + " has failed, and may have been meant to replace it"));
            }
            if (state == null && child.status().status() == ChildView.Status.HELD) {
                cautious.stream()
                        .filter(old -> old.kind().equals(child.kind))
                        .forEach(
                                old -> keep.accept(old, child + " is not created yet, and may be meant to replace it"));
            }
            // A child of format 1 that is as declared came after nothing but what it is declared after.
            if (state != null
                    && (child.isHeld() || !child.isSettled())
                    && (Needs.storedOn(state) != null || !child.isUpToDate())) {
                needsOf(state, cautious)
                        .forEach(need -> keep.accept(
                                need,
                                child + " came after it, and "
                                        + (child.isHeld() ? "is held back" : "has not finished rolling out")));
            }
        }
        while (!staying.isEmpty()) {
            StoredObject user = staying.remove();
            needsOf(user, cautious).forEach(need -> keep.accept(need, user + " came after it, and is kept"));
        }
        return kept;
    }

    /** A write that was refused leaves anything near it in doubt. A child that fails later leaves only its own kind. */
    private static boolean mayReplace(DeclaredChild<?> failed, StoredObject old) {
        String here = failed.ref.namespace();
        String there = old.ref().namespace();
        return (here.isEmpty() || there.isEmpty() || here.equals(there))
                && (failed.isRefused()
                        || (failed.kind.equals(old.kind())
                                && !Placement.storedOn(old).alwaysPrune()));
    }

    private Stream<StoredObject> needsOf(StoredObject user, List<StoredObject> candidates) {
        Needs needs = Needs.storedOn(user);
        if (needs == null) {
            int order = Placement.storedOn(user).order();
            return candidates.stream().filter(child -> Placement.storedOn(child).order() < order);
        }
        Set<String> marks = needs.all();
        return marks.isEmpty()
                ? Stream.empty()
                : candidates.stream().filter(child -> marks.contains(Needs.mark(child.key(), owner)));
    }
}
