package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildMarks;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a primary's existing children, also those that its watches have lost sight of. */
final class ChildFinder {
    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final ChildMarks marks;
    private final ReconcilerFeeds feeds;
    private final StoredObject owner;
    private Set<KindId> unsearched;
    private final Set<ObjectKey> seen = new HashSet<>();
    private boolean rehomed;
    private boolean listedForTeardown;

    ChildFinder(
            KubeCluster cluster,
            TrackedReads reads,
            ObjectWriter writer,
            PrimaryWriter primary,
            Ownership ownership,
            ChildMarks marks,
            ChildMemo.Searches searches) {
        this.primary = primary;
        this.marks = marks;
        this.cluster = cluster;
        this.reads = reads;
        this.writer = writer;
        this.ownership = ownership;
        this.feeds = reads.feeds();
        this.owner = ownership.owner();
        this.unsearched = searches.unsearched();
        this.rehomed = searches.rehomed();
        this.listedForTeardown = searches.listedForTeardown();
    }

    ChildMemo.Searches searches() {
        ChildMemo.Searches searches = new ChildMemo.Searches(unsearched, rehomed, listedForTeardown);
        // Most resources have none, and can share one object.
        return searches.equals(ChildMemo.Searches.NONE) ? ChildMemo.Searches.NONE : searches;
    }

    /** Notes that no watch was running for a while, in which children may have lost their label. */
    void suspectUnlabelled() {
        unsearched = feeds.owned().keySet();
    }

    /** Brings children back into sight before the reconciler counts them. */
    void gather(List<StoredObject> vanished, boolean resync) {
        vanished.forEach(this::recover);
        rehomed &= !resync;
        if (!feeds.shard().isEmpty() && (resync || all().isEmpty())) {
            rehome();
        }
    }

    /** Lists once from the server, as the watches may not show yet that the collector has stripped the references. */
    void listForTeardown() {
        if (!listedForTeardown) {
            // Only a child that another shard labelled can be where no watch shows one.
            Set<String> namespaces =
                    all().stream().map(child -> child.ref().namespace()).collect(Collectors.toCollection(HashSet::new));
            namespaces.add(owner.ref().namespace());
            listLive(namespace -> !feeds.shard().isEmpty() || namespaces.contains(namespace))
                    .forEach(this::relabel);
            listedForTeardown = true;
        }
    }

    List<StoredObject> of(KindId kind) {
        return of(kind, child -> true);
    }

    private List<StoredObject> of(KindId kind, Predicate<StoredObject> wanted) {
        List<StoredObject> children = reads.claiming(kind, owner.uid());
        children.removeIf(child -> !wanted.test(child) || !ownership.isOurs(child));
        children.forEach(child -> seen.add(child.key()));
        return children;
    }

    /** Returns the children that it has found so far. */
    Set<ObjectKey> seen() {
        return seen;
    }

    List<StoredObject> all() {
        return all(child -> true);
    }

    List<StoredObject> all(Predicate<StoredObject> wanted) {
        List<StoredObject> children = new ArrayList<>();
        feeds.owned().keySet().forEach(kind -> children.addAll(of(kind, wanted)));
        return children;
    }

    /** Lists the children from the server, whichever shard labelled them. */
    private List<StoredObject> listLive(Predicate<String> inNamespace) {
        List<StoredObject> children = new ArrayList<>();
        for (KindId kind : feeds.owned().keySet()) {
            children.addAll(cluster.caches()
                    .listLive(
                            kind,
                            ownership.selector(),
                            namespace -> inNamespace.test(namespace) && !reads.passesOver(kind, namespace)));
        }
        children.removeIf(child -> !ownership.isOurs(child));
        return children;
    }

    /** Takes over the children of a primary that moved here from another shard, and starts the pass over if it did. */
    void rehome() {
        String shard = feeds.shard();
        if (shard.isEmpty() || rehomed) {
            return;
        }
        List<StoredObject> strays = listLive(namespace -> true);
        strays.removeIf(child -> shard.equals(child.labels().get(Marks.SHARD)));
        strays.forEach(this::relabel);
        rehomed = true;
        if (!strays.isEmpty()) {
            throw new Superseded("The children of " + owner + " have moved here from another shard.");
        }
    }

    /** Looks whether a child that left its watch was deleted, and returns true if it had only lost its marks. */
    boolean recover(StoredObject vanished) {
        StoredObject live = cluster.caches().readLive(vanished.kind(), vanished.ref());
        boolean replaced = live != null && hasLostAllMarks(vanished, live);
        if (live == null || !(replaced || ownership.isOurs(live))) {
            return false;
        }

        String shard = feeds.shard();
        if (!shard.isEmpty() && !shard.equals(live.labels().get(Marks.SHARD))) {
            // Another shard may have taken it with its owner, of whose move our watch has not told yet.
            cluster.caches().readLive(owner.kind(), owner.ref());
            if (feeds.primary().peek(owner.ref()) == null) {
                throw new Superseded(owner + " has moved to another shard.");
            }
        }
        if (replaced) {
            primary.confirmAlive();
            mend(live, Placement.storedOn(vanished), Needs.storedOn(vanished));
        } else {
            relabel(live);
        }
        return true;
    }

    /**
     * Looks once for children that have no label, as after downtime or another framework, and starts over if there are
     * any.
     */
    void searchUnlabelled(KindId kind, String namespace) {
        if (!unsearched.contains(kind)) {
            return;
        }
        List<StoredObject> found = feeds.unlabelled().of(kind, namespace, owner.uid()).stream()
                .map(ref -> cluster.caches().readLive(kind, ref))
                .filter(object -> object != null
                        && ownership.isOurs(object)
                        && !object.labels().containsKey(Marks.RECONCILER))
                .toList();
        found.forEach(this::relabel);
        unsearched = unsearched.stream().filter(each -> !each.equals(kind)).collect(Collectors.toUnmodifiableSet());
        if (!found.isEmpty()) {
            throw new Superseded("Children of " + owner + " had no label.");
        }
    }

    StoredObject mend(StoredObject child, Placement placement, @Nullable Needs needs) {
        JsonObject patch = marks.mend(child, placement, needs);
        return patch.isEmpty() ? child : writer.patch(child, patch, false);
    }

    /** That is what {@code kubectl replace} does. The UID shows that it is still the same object. */
    private boolean hasLostAllMarks(StoredObject before, StoredObject now) {
        return now.uid().equals(before.uid())
                && !now.annotations().containsKey(Marks.ORDER)
                && ownership.isOurs(before)
                && (now.ownerUid() == null || now.ownerUid().equals(owner.uid()))
                && !now.isDeleting()
                && !owner.isDeleting();
    }

    private void relabel(StoredObject child) {
        // Labels only: restoring a reference takes more care.
        JsonObject labels = Trees.object(marks.mend(child, Placement.storedOn(child), null), "metadata", "labels");
        if (!labels.isEmpty()) {
            writer.patch(child, Trees.holding("metadata", Trees.holding("labels", labels)), false);
        }
    }
}
