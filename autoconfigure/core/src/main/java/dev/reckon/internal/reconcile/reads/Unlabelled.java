package dev.reckon.internal.reconcile.reads;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;

/**
 * The objects that name one of a reconciler's primaries as their owner, and lack the label that its watches select on.
 * They lost it while no watch was running, so one search in a term serves all primaries.
 */
public final class Unlabelled {
    private record Place(KindId kind, String namespace) {}

    private static final class Search {
        final ReentrantLock lock = new ReentrantLock();
        long madeAt = -1;
        Map<String, List<Ref>> byOwner = Map.of();
    }

    private final Caches caches;
    private final Feed primaries;
    private final Map<Place, Search> searches = new ConcurrentHashMap<>();

    Unlabelled(Caches caches, Feed primaries) {
        this.caches = caches;
        this.primaries = primaries;
    }

    /** Returns the names that the search found for an owner. Their objects may have changed since. */
    public List<Ref> of(KindId kind, String namespace, String ownerUid) {
        Search search = searches.computeIfAbsent(new Place(kind, namespace), unused -> new Search());
        Fence.lock(search.lock);
        try {
            long trustedSince = caches.trustedSince();
            if (search.madeAt < trustedSince) {
                Set<String> owners =
                        primaries.peekAll().stream().map(StoredObject::uid).collect(Collectors.toSet());
                search.byOwner = caches
                        .search(
                                kind.metadataOnly(),
                                new Scope(namespace, LabelSelector.parse("!" + Marks.RECONCILER), ""),
                                object -> owners.contains(object.ownerUid()))
                        .stream()
                        .collect(Collectors.groupingBy(
                                object -> requireNonNull(object.ownerUid()),
                                Collectors.mapping(StoredObject::ref, Collectors.toList())));
                search.madeAt = trustedSince;
            }
            return search.byOwner.getOrDefault(ownerUid, List.of());
        } finally {
            search.lock.unlock();
        }
    }
}
