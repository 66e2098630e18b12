package dev.reckon.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.SetMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every store of one kind, under one lock. What one of them learns, all do, so that no read goes back in time because
 * another watch serves it. Deletions are kept here by UID, since the reply to a delete may have no version.
 */
final class Stores {
    // This many are always kept, because a lagging watch can show a deleted object leave its selector and come back.
    private static final int SPARE_TOMBSTONES = 1024;

    private static final int MOST_WARM = 32;

    private record Warm(Store store, Ref ref) {}

    private record Tombstone(Ref ref, String lastVersion, long number) {}

    private final Clocks clocks;
    private final List<Store> wide = new ArrayList<>();
    private final SetMap<Ref, Store> named = new SetMap<>();
    private final Map<String, Tombstone> tombstones = new LinkedHashMap<>();
    private final Queue<Warm> warm = new ArrayDeque<>();
    private long burials;

    Stores(Clocks clocks) {
        this.clocks = clocks;
    }

    synchronized Store add(Scope scope, SyncState sync) {
        Store store = new Store(scope, sync);
        if (scope.name().isEmpty()) {
            wide.add(store);
        } else {
            named.add(new Ref(scope.namespace(), scope.name()), store);
        }
        return store;
    }

    synchronized void keepDepartures(Store store) {
        store.keepDepartures();
    }

    synchronized void remove(Store store) {
        store.removed = true;
        wide.remove(store);
        warm.removeIf(each -> each.store().equals(store));
        named.remove(new Ref(store.scope.namespace(), store.scope.name()), store);
    }

    synchronized @Nullable StoredObject get(Store store, Ref ref) {
        StoredObject object = store.get(ref);
        return object == null || isBuried(object) ? null : object;
    }

    /**
     * Notes an event, and returns the object of one some way back, unless a newer state of it is on its way. An object
     * that has just changed is likely to be read and to change again, so it is not worth packing yet.
     */
    synchronized Optional<StoredObject> cooledBy(Store store, Ref ref) {
        if (!store.removed) {
            warm.add(new Warm(store, ref));
        }
        Warm oldest = warm.size() > MOST_WARM ? warm.remove() : null;
        return Optional.ofNullable(oldest == null ? null : oldest.store().settled(oldest.ref()));
    }

    synchronized List<StoredObject> list(Store store) {
        return living(store.list());
    }

    /** Answers as of one moment, although the index function runs outside the lock. */
    List<StoredObject> byIndex(Store store, Index index, String value) {
        List<StoredObject> found;
        List<StoredObject> unindexed;
        synchronized (this) {
            found = living(store.indexed(index, value));
            unindexed = living(store.unindexed(index));
        }
        for (StoredObject object : unindexed) {
            Collection<String> values = index.valuesOf(object);
            if (values.contains(value)) {
                found.add(object);
            }
            synchronized (this) {
                store.index(index, object, values);
            }
        }
        return found;
    }

    /** Reads something of a store under the lock. */
    synchronized <T> T inspect(Supplier<T> read) {
        return read.get();
    }

    /** Returns the state of a name in each store whose last list began no earlier than a time. */
    synchronized List<StoredObject> known(Ref ref, long listedSince) {
        List<StoredObject> states = new ArrayList<>(2);
        for (Store store : covering(ref)) {
            StoredObject object = get(store, ref);
            if (object != null && store.isOrdered() && store.hasListedSince(listedSince)) {
                states.add(object);
            }
        }
        return states;
    }

    synchronized boolean knowsAllOf(Ref ref, long listedSince) {
        return covering(ref).stream()
                .anyMatch(store ->
                        store.scope.selection().isAll() && store.isOrdered() && store.hasListedSince(listedSince));
    }

    synchronized void learn(StoredObject object) {
        for (Store store : covering(object.ref())) {
            store.learn(object, clocks.nanos());
        }
    }

    /** Notes that an object, last known in this state, is gone. */
    synchronized void bury(StoredObject last) {
        // The state hides whatever a lagging watch shows of earlier objects of this name.
        learn(last);
        tombstones.put(last.uid(), new Tombstone(last.ref(), last.version(), ++burials));
        for (int tries = 0; tries < 4 && tombstones.size() > SPARE_TOMBSTONES; tries++) {
            String uid = tombstones.keySet().iterator().next();
            Tombstone oldest = requireNonNull(tombstones.remove(uid));
            if (covering(oldest.ref()).stream()
                    .anyMatch(store -> store.mayStillShow(oldest.ref(), uid, oldest.lastVersion()))) {
                tombstones.put(uid, oldest);
            }
        }
    }

    synchronized List<Change> apply(Store store, StoredObject event, boolean deleted) {
        List<Change> changes = store.apply(event, deleted);
        if (!changes.isEmpty()) {
            share(store, changes.get(changes.size() - 1));
        }
        return changes;
    }

    synchronized void advance(Store store, String version) {
        store.advance(version);
    }

    /** Returns a mark to take before a list is requested, and to hand to {@link #replace}. */
    synchronized long mark() {
        return burials;
    }

    synchronized List<Change> replace(
            Store store, ApiTransport.Listing listing, long mark, boolean reset, boolean watchable) {
        for (StoredObject item : listing.items()) {
            // The list began after we took the object for deleted, and still has it. So it was not deleted.
            Tombstone tombstone = tombstones.get(item.uid());
            if (tombstone != null
                    && tombstone.number() <= mark
                    && (reset || Versions.isNewer(item.version(), tombstone.lastVersion()))) {
                tombstones.remove(item.uid());
            }
        }
        List<Change> changes = store.replace(listing.items(), listing.version(), reset, watchable);
        changes.forEach(change -> share(store, change));
        return changes;
    }

    private void share(Store source, Change change) {
        if (wide.size() <= 1 && named.isEmpty()) {
            return;
        } else if (change.after() != null) {
            learn(change.after());
        } else if (source.scope.selection().isAll()
                && covering(change.latest().ref()).size() > 1) {
            // Under a selector, the same event may only mean that a label changed.
            bury(change.latest());
        }
    }

    synchronized boolean isBuried(StoredObject object) {
        return tombstones.containsKey(object.uid());
    }

    private List<StoredObject> living(List<StoredObject> objects) {
        objects.removeIf(this::isBuried);
        return objects;
    }

    private List<Store> covering(Ref ref) {
        List<Store> stores = new ArrayList<>(named.get(ref));
        for (Store store : wide) {
            if (store.scope.covers(ref)) {
                stores.add(store);
            }
        }
        return stores;
    }
}
