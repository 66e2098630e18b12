package dev.reckon.internal.cache;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.InformerView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every feed of the application. There is one for each kind and selector, however many reconcilers use it. */
public final class Caches {

    record Key(KindId kind, Selection selection, @Nullable Ref only) {}

    final ApiTransport transport;
    final Discovery discovery;
    final Settings settings;
    final Clocks clocks;
    final InformerThreads informerThreads;
    final ApiHealth health;
    final WatchListener watches;
    final Namespaces namespaces;
    volatile Runnable onProgress = () -> {};
    private final Map<KindId, Stores> kinds = new ConcurrentHashMap<>();
    private final Map<Key, Feed> feeds = new LinkedHashMap<>();
    private volatile LongSupplier leadingSince = () -> 0;
    // When the list began that last showed the server to have gone back in time.
    private volatile long wentBackAt;
    private boolean running;

    public Caches(
            ApiTransport transport,
            Discovery discovery,
            Settings settings,
            Clocks clocks,
            Threads threads,
            ApiHealth health,
            WatchListener watches) {
        this.transport = transport;
        this.discovery = discovery;
        this.settings = settings;
        this.clocks = clocks;
        this.informerThreads = new InformerThreads(threads, transport.dedicatedWatches());
        this.health = health;
        this.watches = watches;
        this.namespaces = new Namespaces(this);
        namespaces.follow();
    }

    /** Sets what to run whenever a list ends, well or badly. */
    public void onProgress(Runnable action) {
        onProgress = action;
    }

    /** Returns the reconcilers of the application. */
    public Set<OperatorSpec> reconcilers() {
        return settings.reconcilers().keySet();
    }

    /**
     * Takes in that a kind is used for some resources' sake only. Unless a reconciler names it, its trouble is theirs
     * alone.
     */
    public void dispenseWith(KindId kind) {
        if (!health.canDoWithout(kind) && reconcilers().stream().noneMatch(spec -> spec.hasClassFor(kind))) {
            health.dispenseWith(kind);
        }
    }

    /** Makes reads wait for lists that began no earlier than this replica's term, as another was writing until then. */
    public void requireListsSince(LongSupplier termStart) {
        leadingSince = termStart;
    }

    /** Asks for those lists. A feed of one name is listed only when it is read, as there may be thousands. */
    public void catchUp() {
        feeds().stream().filter(feed -> feed.key.only() == null).forEach(Feed::catchUp);
    }

    /** Returns the time before which lists are not to be trusted. */
    public long trustedSince() {
        return Math.max(leadingSince.getAsLong(), wentBackAt);
    }

    long wentBackAt() {
        return wentBackAt;
    }

    /** Notes that etcd was restored. That holds for every kind, so no read may use an earlier list. */
    void wentBack(long listedAt) {
        wentBackAt = listedAt;
        catchUp();
    }

    public Feed open(KindId kind, LabelSelector labels) {
        return open(kind, Selection.of(labels));
    }

    public Feed open(KindId kind, Selection selection) {
        return open(new Key(kind, selection, null));
    }

    /** Opens a feed of one name, which must be {@linkplain #release released}. */
    public Feed open(KindId kind, Ref only) {
        return open(new Key(kind, Selection.ALL, only));
    }

    public synchronized void release(Feed feed) {
        if (--feed.users == 0) {
            feeds.remove(feed.key);
            feed.informers.forEach(Informer::stop);
        }
    }

    /** Makes a feed show one more name, whatever its selector says, and returns what undoes that. */
    public synchronized Runnable extend(Feed feed, Ref name) {
        Informer informer = feed.add(new Scope(name.namespace(), LabelSelector.ALL, name.name()), true);
        if (running) {
            informer.start();
        }
        return () -> feed.remove(informer);
    }

    public synchronized void start() {
        if (!running) {
            running = true;
            informers().forEach(Informer::start);
        }
    }

    public synchronized void stop() {
        running = false;
        informers().forEach(Informer::stop);
    }

    /** Returns the scopes that together make up the application's part of a kind. */
    public List<Scope> scopes(KindId kind, Selection selection) {
        return namespaces.of(kind).stream()
                .map(namespace -> new Scope(namespace, selection, ""))
                .toList();
    }

    /** Makes a state from a reply visible to every read. */
    public void learn(StoredObject object) {
        stores(object.kind()).learn(object);
        ifCachedInPart(object, Stores::learn);
    }

    /** Hides an object that is gone from every read. */
    public void bury(StoredObject last) {
        stores(last.kind()).bury(last);
        ifCachedInPart(last, Stores::bury);
    }

    public boolean isBuried(StoredObject object) {
        return stores(object.kind()).isBuried(object);
    }

    /** Returns the newest state of a name that any feed has. */
    public @Nullable StoredObject newest(KindId kind, Ref ref) {
        return stores(kind).known(ref, trustedSince()).stream()
                .max(Comparator.comparing(StoredObject::version, Versions::compare))
                .orElse(null);
    }

    /** Returns whether a feed would have an object of a name, if there were one. */
    public boolean knowsAllOf(KindId kind, Ref ref) {
        return stores(kind).knowsAllOf(ref, trustedSince());
    }

    /** Returns whether every informer has listed, and has had a watch accepted. */
    public boolean isWatching() {
        return namespaces.areKnown() && informers().stream().allMatch(Informer::hasWatched);
    }

    /** Returns whether it watches some namespace other than the given ones. */
    public boolean watchesBesides(Set<String> names) {
        return namespaces.hasOtherThan(names);
    }

    public boolean watchesByNamespace() {
        return !namespaces.areAll();
    }

    public boolean knowsItsNamespaces() {
        return namespaces.areKnown();
    }

    /** Returns whether a request failed because its kind is gone, so that there are no such objects. */
    public boolean isAbsent(KindId kind, ApiFailure failure) {
        if (!failure.is(ApiFailure.Meaning.UNSERVED) || health.isUnsettled()) {
            return false;
        }
        try {
            discovery.refresh(kind);
            return false;
        } catch (ApiFailure again) {
            return again.is(ApiFailure.Meaning.UNSERVED);
        }
    }

    /** Reads an object from the server, and brings every feed up to that answer. */
    public @Nullable StoredObject readLive(KindId kind, Ref ref) {
        // Read before the request, so that an object that appears during it is not taken for deleted.
        List<StoredObject> before = stores(kind).known(ref, 0);
        StoredObject live;
        try {
            live = transport.get(discovery.resource(kind), ref);
        } catch (ApiFailure failure) {
            if (isAbsent(kind, failure)) {
                return null;
            }
            throw failure;
        }
        if (live != null) {
            learn(live);
        } else {
            before.forEach(this::bury);
        }
        return live;
    }

    /** Lists some of the namespaces from the server, and makes the answer visible to every read. */
    public List<StoredObject> listLive(KindId kind, LabelSelector labels, Predicate<String> inNamespace) {
        List<StoredObject> objects = new ArrayList<>();
        try {
            for (Scope scope : scopes(kind, Selection.of(labels))) {
                if (scope.namespace().isEmpty() || inNamespace.test(scope.namespace())) {
                    objects.addAll(
                            transport.list(discovery.resource(kind), scope).items());
                }
            }
        } catch (ApiFailure failure) {
            if (!isAbsent(kind, failure)) {
                throw failure;
            }
        }
        objects.forEach(this::learn);
        return objects;
    }

    /** Lists from the server, and holds on to nothing but what matches. */
    public List<StoredObject> search(KindId kind, Scope scope, Predicate<StoredObject> matches) {
        return transport
                .list(discovery.resource(kind), scope, object -> matches.test(object) ? object : null)
                .items();
    }

    public synchronized List<Feed> feeds() {
        return List.copyOf(feeds.values());
    }

    public List<InformerView> views() {
        return informers().stream().map(Informer::view).toList();
    }

    /** Returns what keeps informers from listing or watching. */
    public List<ClusterException> problems() {
        return informers().stream()
                .map(Informer::problem)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns the age of our oldest write to a resource that its watches have not delivered yet. */
    public double lagSeconds(String resource) {
        return feeds().stream()
                        .filter(feed -> discovery.name(feed.key.kind()).equals(resource))
                        .mapToLong(Feed::lagNanos)
                        .max()
                        .orElse(0)
                / 1e9;
    }

    /** Watches one more namespace. No watch starts until every feed has one, or a pass would miss its children. */
    synchronized void widen(String namespace, boolean late, Runnable note) {
        note.run();
        List<Informer> added = divided().stream()
                .map(feed -> feed.add(new Scope(namespace, feed.key.selection(), ""), late))
                .toList();
        if (running) {
            added.forEach(Informer::start);
        }
    }

    /** Stops watching a namespace. Its primaries go first, which ends their passes. */
    void narrow(String namespace) {
        Map<Informer, Feed> leaving = new HashMap<>();
        divided()
                .forEach(feed -> feed.informers.stream()
                        .filter(informer -> informer.store.scope.namespace().equals(namespace))
                        .forEach(informer -> leaving.put(informer, feed)));
        Predicate<Feed> ofPrimaries = feed -> settings.reconcilers().keySet().stream()
                .anyMatch(spec -> spec.primaryKind().equals(feed.key.kind()));
        leaving.entrySet().stream()
                .sorted(Comparator.comparing(each -> !ofPrimaries.test(each.getValue())))
                .forEach(each -> each.getValue().remove(each.getKey()));
    }

    private List<Feed> divided() {
        return feeds().stream()
                .filter(feed -> feed.key.only() == null && namespaces.divides(feed.key.kind()))
                .toList();
    }

    private synchronized Feed open(Key key) {
        Feed feed = feeds.get(key);
        if (feed == null) {
            Ref only = key.only();
            List<Scope> scopes = only == null
                    ? scopes(key.kind(), key.selection())
                    : List.of(new Scope(only.namespace(), LabelSelector.ALL, only.name()));
            feed = new Feed(this, key, stores(key.kind()), scopes);
            feeds.put(key, feed);
            if (running) {
                feed.informers.forEach(Informer::start);
            }
        }
        feed.users++;
        return feed;
    }

    private List<Informer> informers() {
        return feeds().stream().flatMap(feed -> feed.informers.stream()).toList();
    }

    /** What is learnt of a whole object holds for its metadata too, and never the other way round. */
    private void ifCachedInPart(StoredObject object, BiConsumer<Stores, StoredObject> action) {
        KindId partial = object.kind().metadataOnly();
        Stores stores = object.kind().partial() ? null : kinds.get(partial);
        if (stores != null) {
            action.accept(stores, object.seenAs(partial));
        }
    }

    private Stores stores(KindId kind) {
        return kinds.computeIfAbsent(kind, unused -> new Stores(clocks));
    }
}
