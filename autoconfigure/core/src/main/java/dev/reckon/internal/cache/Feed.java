package dev.reckon.internal.cache;

import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.support.Threads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cached objects of one kind and selector, in all namespaces of the scope. Reads wait for the first list of the
 * term.
 */
public final class Feed {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

    /** Where a change comes from. */
    public enum Origin {
        /** No reader can have seen an older state. */
        FIRST_LIST,
        /** The first list of a namespace that was added or granted while passes ran. */
        LATE_LIST,
        EVENT,
        /** The server went back in time, so the versions that readers remember mean nothing. */
        RESET
    }

    /** Hears of changes on the watch's thread, after the store has them. */
    @FunctionalInterface
    public interface Listener {
        void changed(Change change, Origin origin);

        /** The server has begun to serve the kind, or has stopped. */
        default void served(KindId kind, boolean now) {}

        /** The right to follow a kind that is watched on demand has been withdrawn. */
        default void denied(KindId kind) {}
    }

    final Caches.Key key;
    final List<Informer> informers = new CopyOnWriteArrayList<>();
    // Guarded by the Caches.
    int users;
    private volatile boolean keepsDepartures;
    private final Stores stores;
    private final Caches caches;
    private final Set<Listener> listeners = new CopyOnWriteArraySet<>();

    Feed(Caches caches, Caches.Key key, Stores stores, List<Scope> scopes) {
        this.key = key;
        this.stores = stores;
        this.caches = caches;
        scopes.forEach(scope -> add(scope, false));
    }

    Informer add(Scope scope, boolean late) {
        Informer informer = new Informer(
                caches,
                key.kind(),
                stores,
                scope,
                new Listener() {
                    @Override
                    public void changed(Change change, Origin origin) {
                        publish(change, origin);
                    }

                    @Override
                    public void served(KindId kind, boolean now) {
                        listeners.forEach(listener -> listener.served(kind, now));
                    }

                    @Override
                    public void denied(KindId kind) {
                        listeners.forEach(listener -> listener.denied(kind));
                    }
                },
                late);
        if (keepsDepartures) {
            stores.keepDepartures(informer.store);
        }
        // The first that covers a name answers for it.
        informers.add(scope.name().isEmpty() ? informers.size() : 0, informer);
        return informer;
    }

    void remove(Informer informer) {
        informers.remove(informer);
        informer.stop();
        informer.withdraw();
    }

    /** Returns the server's word that it does not serve the kind, if it has given it. */
    public @Nullable ApiFailure absence() {
        for (Informer informer : informers) {
            ApiFailure absence = informer.sync.absence();
            if (absence != null) {
                return absence;
            }
        }
        return null;
    }

    /** Asks whether an absent kind is served by now. It throws if not, and otherwise waits for its list. */
    public void awaitServed() {
        long since = caches.clocks.nanos();
        caches.discovery.refresh(key.kind());
        informers.forEach(Informer::expectList);
        informers.forEach(informer -> informer.awaitListSince(since));
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    public void ignore(Listener listener) {
        listeners.remove(listener);
    }

    public boolean covers(Ref ref) {
        return informerOf(ref) != null;
    }

    /** Returns whether it has ever been listed, wherever it may be. */
    public boolean isSynced() {
        return hasListedSince(0);
    }

    /** Asks for the lists that the current term needs, and returns whether they are done. */
    public boolean catchUp() {
        long since = caches.trustedSince();
        informers.forEach(informer -> informer.relistSince(since));
        return hasListedSince(since);
    }

    public @Nullable StoredObject get(Ref ref) {
        caches.namespaces.awaitFor(key.kind());
        Informer informer = informerOf(ref);
        return informer == null ? null : stores.get(current(informer), ref);
    }

    /** Waits until a name may be read. */
    public void awaitSync(Ref ref) {
        Informer informer = informerOf(ref);
        if (informer != null) {
            informer.awaitListSince(caches.trustedSince());
        }
        caches.namespaces.awaitFor(key.kind());
    }

    /** As {@link #get}, but never waits, so that a listener may call it. */
    public @Nullable StoredObject peek(Ref ref) {
        Informer informer = informerOf(ref);
        return informer == null ? null : stores.get(informer.store, ref);
    }

    /** As {@link #list}, but never waits. */
    public List<StoredObject> peekAll() {
        List<StoredObject> objects = new ArrayList<>();
        informers.forEach(informer -> objects.addAll(stores.list(informer.store)));
        return objects;
    }

    /** As {@link #byIndex}, but never waits. */
    public List<StoredObject> peekByIndex(Index index, String value) {
        List<StoredObject> objects = new ArrayList<>();
        informers.forEach(informer -> objects.addAll(stores.byIndex(informer.store, index, value)));
        return objects;
    }

    public List<StoredObject> list() {
        caches.namespaces.awaitFor(key.kind());
        informers.forEach(this::current);
        return peekAll();
    }

    public List<StoredObject> byIndex(Index index, String value) {
        return byIndex(index, value, "");
    }

    /** With a home, the other namespaces that are forbidden and so have no current list are passed over. */
    public List<StoredObject> byIndex(Index index, String value, String home) {
        caches.namespaces.awaitFor(key.kind());
        List<StoredObject> objects = new ArrayList<>();
        for (Informer informer : informers) {
            String namespace = informer.store.scope.namespace();
            boolean elsewhere = !namespace.isEmpty() && Index.NAMESPACE.equals(index) && !namespace.equals(value);
            boolean closed = !home.isEmpty()
                    && !namespace.equals(home)
                    && isForbidden(informer)
                    && !informer.sync.hasListedSince(caches.trustedSince());
            if (!elsewhere && !closed) {
                objects.addAll(stores.byIndex(current(informer), index, value));
            }
        }
        return objects;
    }

    /** Returns what the watch itself has delivered of an object. */
    public Optional<StoredObject> observed(Ref ref) {
        Informer informer = informerOf(ref);
        return informer == null
                ? Optional.empty()
                : stores.inspect(() -> Optional.ofNullable(informer.store.observed(ref)));
    }

    /** Keeps the last states of recently deleted objects from now on. */
    public void keepDepartures() {
        keepsDepartures = true;
        informers.forEach(informer -> stores.keepDepartures(informer.store));
    }

    /** Returns the state in which the watch saw an object go, if it did. */
    public Optional<StoredObject> departed(Ref ref) {
        Informer informer = informerOf(ref);
        return informer == null
                ? Optional.empty()
                : stores.inspect(() -> Optional.ofNullable(informer.store.departed(ref)));
    }

    /** Returns when the watch of a name last worked, if it fails now. */
    public @Nullable Instant failingSince(Ref ref) {
        Informer informer = informerOf(ref);
        return informer == null || informer.sync.problem() == null ? null : informer.lastContact();
    }

    /** Returns the newest version that a watch has delivered. */
    public String version() {
        return stores.inspect(() -> informers.stream()
                .map(informer -> informer.store.version())
                .max(Versions::compare)
                .orElse(""));
    }

    long lagNanos() {
        return stores.inspect(() -> informers.stream()
                .flatMapToLong(informer -> informer.store.waitingSince().stream())
                .map(since -> caches.clocks.nanos() - since)
                .max()
                .orElse(0));
    }

    /** A forbidden namespace fails its own reads, and holds up no other. */
    private boolean hasListedSince(long time) {
        return informers.stream().allMatch(informer -> informer.sync.hasListedSince(time) || isForbidden(informer))
                && (informers.isEmpty() || informers.stream().anyMatch(informer -> informer.sync.hasListedSince(time)));
    }

    public KindId kind() {
        return key.kind();
    }

    /** Returns whether the operator may list it nowhere. */
    public boolean isForbidden() {
        return !informers.isEmpty() && informers.stream().allMatch(informer -> informer.sync.isDenied());
    }

    public boolean isForbidden(String namespace) {
        Informer informer = informerOf(new Ref(namespace, ""));
        return informer != null && isForbidden(informer);
    }

    private boolean isForbidden(Informer informer) {
        return informers.size() > 1 && informer.sync.isDenied();
    }

    private Store current(Informer informer) {
        informer.awaitListSince(caches.trustedSince());
        if (!informer.store.isOrdered()) {
            informer.awaitListSince(caches.clocks.nanos());
        }
        return informer.store;
    }

    private @Nullable Informer informerOf(Ref ref) {
        for (Informer informer : informers) {
            if (informer.store.scope.covers(ref)) {
                return informer;
            }
        }
        return null;
    }

    private void publish(Change change, Origin origin) {
        for (Listener listener : listeners) {
            try {
                listener.changed(change, origin);
            } catch (RuntimeException | Error e) {
                Threads.rethrowIfFatal(e);
                LOG.error("A listener failed on {}. The others go on.", change.latest(), e);
            }
        }
    }
}
