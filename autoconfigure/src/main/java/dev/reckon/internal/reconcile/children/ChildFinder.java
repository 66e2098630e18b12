package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.ChildRecord;
import dev.reckon.internal.reconcile.status.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a primary's existing children, also those that its watches have lost sight of. */
final class ChildFinder {
    private final Family family;
    private final Ownership ownership;
    private final String ownerUid;
    private @Nullable Map<ObjectKey, ChildRecord> previous;

    ChildFinder(Family family, Ownership ownership) {
        this.family = family;
        this.ownership = ownership;
        this.ownerUid = family.primary().current().uid();
    }

    List<StoredObject> of(KindId kind) {
        return of(kind, child -> true);
    }

    private List<StoredObject> of(KindId kind, Predicate<StoredObject> wanted) {
        List<StoredObject> children = family.reads().claiming(kind, ownerUid);
        children.removeIf(child -> !wanted.test(child) || !ownership.isOurs(child));
        return children;
    }

    List<StoredObject> all() {
        return all(child -> true);
    }

    List<StoredObject> all(Predicate<StoredObject> wanted) {
        List<StoredObject> children = new ArrayList<>();
        family.sources().owned().keySet().forEach(kind -> children.addAll(of(kind, wanted)));
        return children;
    }

    /** Lists the children from the server, whichever shard labelled them. */
    List<StoredObject> listLive() {
        List<StoredObject> children = new ArrayList<>();
        for (KindId kind : family.sources().owned().keySet()) {
            children.addAll(family.cluster().caches().listLive(kind, ownership.selector()));
        }
        children.removeIf(child -> !ownership.isOurs(child));
        return children;
    }

    /** Takes over the children of a primary that moved here from another shard, and starts the pass over if it did. */
    void rehome() {
        String shard = family.sources().shard();
        if (shard.isEmpty() || family.memory().rehomed) {
            return;
        }
        List<StoredObject> strays = listLive();
        strays.removeIf(child -> shard.equals(child.labels().get(Marks.SHARD)));
        strays.forEach(this::relabel);
        family.memory().rehomed = true;
        if (!strays.isEmpty()) {
            throw new Superseded(
                    "The children of " + family.primary().current() + " have moved here from another shard.");
        }
    }

    /** Looks whether a child that left its watch was deleted, and returns true if it had only lost its label. */
    boolean recover(StoredObject vanished) {
        StoredObject live = family.cluster().caches().readLive(vanished.kind(), vanished.ref());
        if (live == null || !ownership.isOurs(live)) {
            return false;
        }
        StoredObject owner = family.primary().current();
        String shard = family.sources().shard();
        if (!shard.isEmpty() && !shard.equals(live.labels().get(Marks.SHARD))) {
            // Another shard may have taken it with its owner, of whose move our watch has not told yet.
            family.cluster().caches().readLive(owner.kind(), owner.ref());
            if (family.sources().primary().peek(owner.ref()) == null) {
                throw new Superseded(owner + " has moved to another shard.");
            }
        }
        relabel(live);
        return true;
    }

    /**
     * Looks once for children that have no label, as after downtime or another framework, and starts over if there are
     * any.
     */
    void searchUnlabelled(KindId kind, String namespace) {
        Memory memory = family.memory();
        if (!memory.unsearched.contains(kind)) {
            return;
        }
        Scope unlabelled = new Scope(namespace, LabelSelector.parse("!" + Marks.RECONCILER), "");
        List<StoredObject> found = family.cluster()
                .transport()
                .list(family.cluster().discovery().resource(kind), unlabelled)
                .items();
        found.removeIf(object -> !ownership.isOurs(object));
        found.forEach(this::relabel);
        memory.unsearched =
                memory.unsearched.stream().filter(each -> !each.equals(kind)).collect(Collectors.toUnmodifiableSet());
        if (!found.isEmpty()) {
            throw new Superseded("Children of " + family.primary().current() + " had no label.");
        }
    }

    StoredObject mend(StoredObject child, Placement placement) {
        JsonObject patch = ownership.mend(child, placement);
        return patch.isEmpty() ? child : family.writer().patch(child, patch, false);
    }

    @Nullable
    ChildRecord previous(KindId kind, Ref ref) {
        if (previous == null) {
            previous = new HashMap<>();
            for (ChildRecord child : family.previous()) {
                previous.put(child.key(), child);
            }
        }
        return previous.isEmpty() ? null : previous.get(ObjectKey.of(kind, ref));
    }

    long previousAppliedDigest(KindId kind, Ref ref) {
        ChildRecord child = previous(kind, ref);
        return child == null ? 0 : child.appliedDigest();
    }

    void relabel(StoredObject child) {
        // Labels only: restoring a reference takes more care.
        JsonObject labels = Trees.object(ownership.mend(child, Placement.storedOn(child)), "metadata", "labels");
        if (!labels.isEmpty()) {
            family.writer().patch(child, Trees.holding("metadata", Trees.holding("labels", labels)), false);
        }
    }
}
