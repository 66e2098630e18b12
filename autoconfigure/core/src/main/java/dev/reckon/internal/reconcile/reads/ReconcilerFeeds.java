package dev.reckon.internal.reconcile.reads;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.Setup;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.cache.UserFunction;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.UsedCalls;
import dev.reckon.internal.support.SetMap;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** The feeds of one reconciler in one cluster, and which of its primaries read what from them. */
public final class ReconcilerFeeds implements Dependency.Source {

    private record Mapping(KindId kind, Function<StoredObject, Collection<Ref>> primaries) {}

    private final OperatorSpec spec;
    private final Caches caches;
    private final Feed primary;
    private final Selection primaries;
    private final Shard shard;
    // Empty for the cluster of the primaries.
    private final String server;
    private final Map<KindId, Feed> owned = new LinkedHashMap<>();
    private final Map<KindId, Feed> wide = new ConcurrentHashMap<>();

    private final Map<KindId, Feed> onDemand = new ConcurrentHashMap<>();
    private final Map<KindId, Feed> probes = new ConcurrentHashMap<>();
    private final Set<Feed> required = new CopyOnWriteArraySet<>();
    private final Map<KindId, Map<String, Index>> indexes = new ConcurrentHashMap<>();
    private final List<Mapping> mappings = new CopyOnWriteArrayList<>();
    private final Map<Dependency, Feed> named = new HashMap<>();
    private final SetMap<Dependency, Ref> readers = new SetMap<>();
    private final Feed.Listener listener;
    private final Unlabelled unlabelled;
    private final Supplier<UsedCalls> calls = SingletonSupplier.of(() -> UsedCalls.of(spec()));

    /** The listener hears of changes to anything that the reconciler owns or may read. */
    public ReconcilerFeeds(OperatorSpec spec, LabelSelector shardSelector, Caches caches, Feed.Listener listener) {
        this.spec = spec;
        this.caches = caches;
        this.listener = listener;
        this.server = "";
        this.shard = Shard.of(shardSelector);
        this.primaries = selector(spec.primaryKind()).and(Selection.of(shardSelector));

        this.primary = caches.open(spec.primaryKind(), primaries);
        required.add(primary);
        this.unlabelled = new Unlabelled(caches, primary);
        LabelSelector ours = shard.children();
        for (Class<?> type : spec.owns()) {
            required.add(owned.computeIfAbsent(KindId.of(type), kind -> listened(caches.open(kind, ours))));
        }
        // A Job can finish and expire between two passes.
        Optional.ofNullable(owned.get(KindId.JOB)).ifPresent(Feed::keepDepartures);
        for (KindId kind : spec.selectors().keySet()) {
            if (!kind.equals(spec.primaryKind())) {
                required.add(wide(kind));
            }
        }
    }

    private ReconcilerFeeds(ReconcilerFeeds home, String server, Caches caches, Feed.Listener listener) {
        this.spec = home.spec;
        this.caches = caches;
        this.listener = listener;
        this.server = server;
        this.shard = Shard.of(LabelSelector.ALL);
        this.primaries = home.primaries;
        this.primary = home.primary;
        this.unlabelled = new Unlabelled(caches, primary);
    }

    /** Returns the reconciler's feeds in another cluster, which are all opened on demand. */
    public ReconcilerFeeds elsewhere(String address, Caches other, Feed.Listener itsListener) {
        return new ReconcilerFeeds(this, address, other, itsListener);
    }

    @Override
    public String server() {
        return server;
    }

    public boolean isRemote() {
        return !server.isEmpty();
    }

    /** Returns whether it may have children of a kind in this cluster. */
    public boolean mayOwn(KindId kind) {
        return isRemote() ? spec.mayOwnRemotely(kind::equals) : spec.isOwned(kind);
    }

    public OperatorSpec spec() {
        return spec;
    }

    public UsedCalls calls() {
        return calls.get();
    }

    public Feed primary() {
        return primary;
    }

    /** Returns whether a primary can leave its feed and still exist. */
    public boolean isSelective() {
        return !primaries.isAll();
    }

    /** Returns false for a primary that is in the feed only for its teardown. */
    public boolean selects(StoredObject resource) {
        return primaries.matches(resource);
    }

    public Shard shard() {
        return shard;
    }

    public Unlabelled unlabelled() {
        return unlabelled;
    }

    /** Returns the feeds of children that are open from the start. */
    public Map<KindId, Feed> owned() {
        return owned;
    }

    /** Returns the feed of the children of a kind, if one is open. */
    public @Nullable Feed childrenOf(KindId kind) {
        Feed fixed = owned.get(kind);
        return fixed != null ? fixed : onDemand.get(kind);
    }

    /** Returns all feeds of children that are open. */
    public List<Feed> children() {
        return Stream.concat(owned.values().stream(), onDemand.values().stream())
                .toList();
    }

    /** Returns the feed of a tracked kind of children. It lives until the last reader is forgotten. */
    synchronized Feed openChildren(KindId kind) {
        caches.dispenseWith(kind);
        return onDemand.computeIfAbsent(kind, unused -> {
            Feed feed = listened(caches.open(kind, shard.children()));
            if (kind.equals(KindId.JOB)) {
                feed.keepDepartures();
            }
            return feed;
        });
    }

    /** Returns the API through which a reconciler adds indexes and watches. */
    public Setup setup() {
        return new Setup() {
            @Override
            public <T extends KubernetesObject> void index(
                    Class<T> kind, String name, Function<T, Collection<String>> values) {
                required.add(wide(spec.declared(kind)));
                Index index = new Index(new UserFunction<>(
                        stored -> stored.as(kind), "The index \"" + name + "\" of reconciler " + spec.name(), values));
                if (indexes.computeIfAbsent(KindId.of(kind), unused -> new ConcurrentHashMap<>())
                                .putIfAbsent(name, index)
                        != null) {
                    throw new TerminalException(
                            "The index \"" + name + "\" is added twice. Give each a name of its own.");
                }
            }

            @Override
            public <T extends KubernetesObject> void watch(Class<T> kind, Function<T, Collection<Ref>> primaries) {
                required.add(wide(spec.declared(kind)));
                mappings.add(new Mapping(
                        KindId.of(kind),
                        new UserFunction<>(
                                stored -> stored.as(kind),
                                "The watch of " + kind.getSimpleName() + " of reconciler " + spec.name(),
                                primaries)));
            }

            @Override
            public void watchMetadata(
                    Class<? extends KubernetesObject> kind, Function<V1ObjectMeta, Collection<Ref>> primaries) {
                KindId partial = spec.declared(kind).metadataOnly();
                required.add(wide(partial));
                mappings.add(new Mapping(
                        partial,
                        new UserFunction<>(
                                StoredObject::decodeMetadata,
                                "The watch of " + kind.getSimpleName() + " of reconciler " + spec.name(),
                                primaries)));
            }
        };
    }

    /** Returns the primaries that read the changed object, its namespace or its whole kind. */
    public synchronized Set<Ref> readersOf(Change change) {
        Set<Ref> primaries = new HashSet<>();
        if (!readers.isEmpty()) {
            KindId kind = change.latest().kind();
            Ref ref = change.latest().ref();
            primaries.addAll(readers.get(new Dependency(kind, null, ref)));
            primaries.addAll(readers.get(new Dependency(kind, null, Dependency.EVERYTHING)));
            primaries.addAll(readers.get(new Dependency(kind, Index.NAMESPACE, ref.namespace())));
        }
        return primaries;
    }

    /** Returns the primaries that depend on anything of a kind. It looks at all dependencies. */
    public synchronized Set<Ref> readersOf(KindId kind) {
        return readers.keys().stream()
                .filter(read -> read.kind().equals(kind))
                .flatMap(read -> readers.get(read).stream())
                .collect(Collectors.toSet());
    }

    /** Returns the primaries whose last pass depended on whether a kind is served. */
    public synchronized Set<Ref> awaiting(KindId kind) {
        return Set.copyOf(readers.get(new Dependency(kind, null, Dependency.SERVED)));
    }

    /** Returns whether passes can run. A kind that is absent holds up only those that use it. */
    public boolean areReady(Predicate<Feed> inSync) {
        return caches.knowsItsNamespaces()
                && required.stream()
                        .allMatch(feed -> inSync.test(feed)
                                || (!feed.equals(primary) && feed.absence() != null)
                                || isOptionalAndForbidden(feed));
    }

    /**
     * Returns the kinds of children that can be looked for. One that is optional and forbidden fails only its users.
     */
    List<KindId> searchable() {
        List<KindId> kinds = new ArrayList<>(owned.keySet());
        kinds.removeIf(kind -> isOptionalAndForbidden(requireNonNull(owned.get(kind))));
        return kinds;
    }

    private boolean isOptionalAndForbidden(Feed feed) {
        return spec.isOptional(feed.kind().whole()) && feed.isForbidden();
    }

    /** Returns a feed that tells whether a kind is served, and caches little. */
    Feed probe(KindId kind) {
        Feed running = isRemote() ? null : owned.getOrDefault(kind, wide.get(kind));
        return running != null
                ? running
                : probes.computeIfAbsent(
                        kind, unused -> listened(caches.open(kind, LabelSelector.parse(Marks.RECONCILER))));
    }

    /** Returns whether the reconciler has an index or a mapped watch for a kind. */
    public boolean isMapped(KindId kind) {
        return indexes.containsKey(kind)
                || mappings.stream().anyMatch(mapping -> mapping.kind().equals(kind));
    }

    /**
     * Returns the primaries that a change concerns through an index or a mapped watch. It runs the user's functions.
     */
    public Set<Ref> mappedFrom(Change change) {
        KindId kind = change.latest().kind();
        Set<Ref> primaries = new HashSet<>();
        List<Dependency> values = new ArrayList<>();
        for (StoredObject state : change.states()) {
            for (Mapping mapping : mappings) {
                if (mapping.kind().equals(kind)) {
                    primaries.addAll(mapping.primaries().apply(state));
                }
            }
            for (Index index : indexes.getOrDefault(kind, Map.of()).values()) {
                index.valuesOf(state).forEach(value -> values.add(new Dependency(kind, index, value)));
            }
        }
        synchronized (this) {
            values.forEach(value -> primaries.addAll(readers.get(value)));
        }
        return primaries;
    }

    /** Ends a primary's dependence on some reads, and closes the watches that only they needed. */
    @Override
    public synchronized void forget(Ref reader, Collection<Dependency> reads) {
        for (Dependency read : reads) {
            if (read.value() instanceof Dependency.Elsewhere other) {
                other.source().forget(reader, List.of(other.read()));
            }
            readers.remove(read, reader);
            Feed unused = !readers.get(read).isEmpty()
                    ? null
                    : read.index() == null && read.value().equals(Dependency.CHILDREN)
                            ? onDemand.remove(read.kind())
                            : read.index() == null && read.value().equals(Dependency.WIDE)
                                    ? wide.remove(read.kind())
                                    : named.remove(read);
            if (unused != null) {
                unused.ignore(listener);
                caches.release(unused);
            }
        }
    }

    /**
     * Returns an index of the engine's own, and adds it at the first call. Its readers hear of changes from then on.
     */
    public Index index(KindId kind, String name, Function<StoredObject, Collection<String>> values) {
        return indexes.computeIfAbsent(kind, unused -> new ConcurrentHashMap<>())
                .computeIfAbsent("reckon.dev/" + name, unused -> new Index(values));
    }

    /** Returns the primaries whose last or running pass has a dependency. */
    public synchronized Set<Ref> readersOf(Dependency read) {
        return Set.copyOf(readers.get(read));
    }

    public @Nullable Index index(KindId kind, String name) {
        return indexes.getOrDefault(kind, Map.of()).get(name);
    }

    /** Returns the feed of all that the reconciler sees of a kind, and starts it if need be. */
    public Feed wide(KindId kind) {
        return wide.computeIfAbsent(kind, unused -> listened(caches.open(kind, selector(kind))));
    }

    /** Returns the feed that can say of any name in its scope that it does not exist, if one is running. */
    @Nullable
    Feed authority(KindId kind) {
        if (isRemote()) {
            // There, it would be kept open by readers of single names.
            return null;
        }
        return kind.partial() || (kind.equals(spec.primaryKind()) && !shard.isOneOfSeveral())
                ? wide(kind)
                : wide.get(kind);
    }

    synchronized void track(Ref reader, Dependency read) {
        readers.add(read, reader);
    }

    /** Returns the feed of a tracked name. It lives until the last reader is forgotten. */
    synchronized Feed named(KindId kind, Ref ref) {
        return named.computeIfAbsent(new Dependency(kind, null, ref), unused -> listened(caches.open(kind, ref)));
    }

    synchronized boolean isWatchedByName(KindId kind, Ref ref) {
        return !named.isEmpty() && named.containsKey(new Dependency(kind, null, ref));
    }

    private Selection selector(KindId kind) {
        return isRemote() ? Selection.ALL : spec.selectors().getOrDefault(kind.whole(), Selection.ALL);
    }

    private Feed listened(Feed feed) {
        feed.listen(listener);
        return feed;
    }
}
