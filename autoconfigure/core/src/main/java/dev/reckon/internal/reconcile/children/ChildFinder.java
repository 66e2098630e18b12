package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the existing children of a primary. It only reads. */
public final class ChildFinder {
    private final Caches caches;
    private final TrackedReads reads;
    private final Ownership ownership;
    private final Set<ObjectKey> seen = new HashSet<>();

    ChildFinder(Caches caches, TrackedReads reads, Ownership ownership) {
        this.caches = caches;
        this.reads = reads;
        this.ownership = ownership;
    }

    List<StoredObject> of(KindId kind) {
        return of(kind, child -> true);
    }

    public List<StoredObject> all() {
        return all(child -> true);
    }

    public List<StoredObject> all(Predicate<StoredObject> wanted) {
        List<StoredObject> children = new ArrayList<>();
        reads.searchable().forEach(kind -> children.addAll(of(kind, wanted)));
        return children;
    }

    /** Returns all, as facts for the rules. */
    public List<Existing> existing() {
        return all().stream().map(Existing::new).toList();
    }

    /** Lists the children from the server, whichever shard labelled them. */
    List<StoredObject> listLive(Predicate<String> inNamespace) {
        List<StoredObject> children = new ArrayList<>();
        for (KindId kind : reads.searchable()) {
            children.addAll(caches.listLive(
                    kind,
                    ownership.selector(),
                    namespace -> inNamespace.test(namespace) && !reads.passesOver(kind, namespace)));
        }
        children.removeIf(child -> !ownership.isOurs(child));
        return children;
    }

    /** Returns the children that it has found so far. */
    Set<ObjectKey> seen() {
        return seen;
    }

    /** Returns whether any primary of the reconciler has a UID. */
    boolean isPrimary(@Nullable String uid) {
        return reads.feeds().primary().peekAll().stream()
                .anyMatch(each -> each.uid().equals(uid));
    }

    private List<StoredObject> of(KindId kind, Predicate<StoredObject> wanted) {
        List<StoredObject> children = reads.claiming(kind, ownership.owner().uid());
        children.removeIf(child -> !wanted.test(child) || !ownership.isOurs(child));
        children.forEach(child -> seen.add(child.key()));
        return children;
    }
}
