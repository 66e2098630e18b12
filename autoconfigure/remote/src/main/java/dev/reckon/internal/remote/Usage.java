package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.Dependency;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The primaries of one reconciler that use a connection. It has their feeds there, and tells them what changes. */
final class Usage implements Dependency.Source, Feed.Listener {
    /** One primary. */
    static final class User {
        final Ref primary;
        final String uid;
        volatile Access access;
        // What it calls the cluster. Empty if it only reaches that by another kubeconfig.
        volatile String name = "";
        // Null until its pass has looked.
        volatile @Nullable Standing seen;

        User(StoredObject primary, Access access) {
            this.primary = primary.ref();
            this.uid = primary.uid();
            this.access = access;
        }
    }

    private record Opened(Session session, ReconcilerFeeds feeds) {}

    final Connection connection;
    private final Controller controller;
    private final Map<Ref, User> users = new ConcurrentHashMap<>();
    private final Map<String, User> byUid = new ConcurrentHashMap<>();
    private volatile @Nullable Opened opened;

    Usage(Controller controller, Connection connection) {
        this.controller = controller;
        this.connection = connection;
    }

    Dependency add(StoredObject primary, Access access) {
        User user = users.get(primary.ref());
        if (user == null || !user.uid.equals(primary.uid())) {
            forget(primary.ref(), List.of());
            user = new User(primary, access);
            byUid.put(user.uid, user);
            users.put(user.primary, user);
        }
        user.access = access;
        return new Dependency(Session.NAMESPACE, null, Session.KUBE_SYSTEM).in(this);
    }

    boolean has(Ref primary) {
        return users.containsKey(primary);
    }

    /** Takes in that a primary has found another kubeconfig in a Secret. A pass that fails forgets no reads. */
    void superseded(Ref primary, Access access) {
        User user = users.get(primary);
        if (user != null && user.access.equals(access)) {
            forget(primary, List.of());
        }
    }

    /**
     * Returns how the connection stands. The primary gets a pass when that changes.
     *
     * @param longest for how long after its opening to wait for its first outcome
     */
    Standing look(Ref primary, Duration longest) {
        User user = requireNonNull(users.get(primary));
        user.seen = null;
        connection.awaitFirstOutcome(longest);
        // Either this sees the change, or whoever makes it sees what this has seen.
        synchronized (this) {
            Standing now = connection.standing();
            user.seen = now;
            return now;
        }
    }

    /**
     * Returns the reconciler's feeds in a session, whose events reach a primary under the name that it has for the
     * cluster.
     */
    synchronized ReconcilerFeeds feedsIn(Session session, Ref primary, String name) {
        requireNonNull(users.get(primary)).name = name;
        Opened known = opened;
        if (known != null && known.session().equals(session)) {
            return known.feeds();
        }
        ReconcilerFeeds feeds = controller.feeds().elsewhere(server(), session.cluster.caches(), this);
        // A pass may still be at a session that has been replaced.
        if (session.equals(connection.standing().session())) {
            opened = new Opened(session, feeds);
        }
        return feeds;
    }

    /** Gives a pass to those that have seen another standing than the present one. */
    void wakeTheOutdated() {
        List<User> outdated;
        synchronized (this) {
            Standing now = connection.standing();
            Opened known = opened;
            opened = known != null && known.session().equals(now.session()) ? known : null;
            outdated = users.values().stream()
                    .filter(user -> user.seen != null && !now.equals(user.seen))
                    .toList();
        }
        outdated.forEach(user ->
                controller.concerns(user.primary, "The state of the cluster of Secret " + user.access.secret()));
    }

    boolean isEmpty() {
        return users.isEmpty();
    }

    Collection<User> users() {
        return users.values();
    }

    @Override
    public void forget(Ref reader, Collection<Dependency> reads) {
        Optional.ofNullable(users.remove(reader)).ifPresent(user -> byUid.remove(user.uid));
    }

    @Override
    public String server() {
        return connection.address().isEmpty() ? "an unusable kubeconfig" : connection.address();
    }

    @Override
    public void changed(Change change, Feed.Origin origin) {
        Opened known = opened;
        if (known == null || origin == Feed.Origin.FIRST_LIST) {
            return;
        }
        Set<Ref> concerned = known.feeds().readersOf(change);
        if (known.feeds().childrenOf(change.latest().kind()) != null) {
            change.states().stream()
                    .map(state -> byUid.get(String.valueOf(state.ownerUid())))
                    .filter(Objects::nonNull)
                    .forEach(user -> concerned.add(user.primary));
        }
        for (Ref primary : concerned) {
            User user = users.get(primary);
            if (user != null && !user.name.isEmpty()) {
                controller.concerns(primary, new Change(change.before(), change.after(), user.name));
            }
        }
    }

    @Override
    public void served(KindId kind, boolean now) {
        Opened known = opened;
        if (known != null) {
            known.feeds()
                    .awaiting(kind)
                    .forEach(primary -> controller.concerns(primary, "Whether " + server() + " serves " + kind.name()));
        }
    }

    @Override
    public void denied(KindId kind) {
        Opened known = opened;
        if (known != null) {
            known.feeds()
                    .readersOf(kind)
                    .forEach(primary ->
                            controller.concerns(primary, "The right to watch " + kind.name() + " at " + server()));
        }
    }
}
