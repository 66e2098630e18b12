package dev.reckon.internal.controller;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.outside.HeldObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the finalizer off an object once no primary holds it any more, and keeps the list of its holders true. No pass
 * can do that, since the last holder may be gone with no teardown. It works on a thread of its own, and only while
 * there is something to look at.
 */
final class HoldKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(HoldKeeper.class);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final OperatorSpec spec;
    private final ReconcilerFeeds feeds;
    private final KubeCluster cluster;
    private final Leadership leadership;
    private final Executor worker;
    private final Index holders;
    private final Set<HeldObject> due = ConcurrentHashMap.newKeySet();
    private final Set<KindId> kinds = ConcurrentHashMap.newKeySet();

    // The objects with a hold's label, of each kind. A restore can bring one back at any time without its holder,
    // and it must not then hold up the deletion of its namespace.
    private final Map<KindId, List<Feed>> labelled = new ConcurrentHashMap<>();
    private final AtomicBoolean searchDue = new AtomicBoolean();
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile long notBefore = Long.MIN_VALUE;

    HoldKeeper(ReconcilerFeeds feeds, KubeCluster cluster, Leadership leadership, Threads threads) {
        this.spec = feeds.spec();
        this.feeds = feeds;
        this.cluster = cluster;
        this.leadership = leadership;
        this.worker = threads.pool("holds", 1);
        this.holders = new Index(primary ->
                HeldObject.heldBy(primary, spec).stream().map(HeldObject::entry).toList());
    }

    /** Takes in a change of a primary. */
    void changed(Change change) {
        Set<HeldObject> before = HeldObject.heldBy(change.before(), spec);
        Set<HeldObject> after = HeldObject.heldBy(change.after(), spec);
        if (!before.equals(after)) {
            Stream.concat(before.stream(), after.stream()).forEach(held -> {
                if (kinds.add(held.kind())) {
                    search();
                }
                due.add(held);
            });
        }
    }

    /** Asks for a look at all held objects, whose holders may have gone while no replica led. */
    void search() {
        searchDue.set(true);
    }

    void tick(long term) {
        if (term != 0
                && (searchDue.get() || !due.isEmpty())
                && cluster.clocks().nanos() >= notBefore
                && busy.compareAndSet(false, true)) {
            worker.execute(() -> {
                try {
                    work(term);
                } finally {
                    busy.set(false);
                }
            });
        }
    }

    private void work(long term) {
        ObjectWriter writer = cluster.writer(
                Marks.manager(spec.name()),
                () -> {
                    if (leadership.term() != term) {
                        throw new Fence.Closed("This replica no longer leads.");
                    }
                },
                write -> {},
                List.of());
        if (searchDue.getAndSet(false)) {
            kinds.addAll(feeds.calls().held());
            for (KindId kind : kinds) {
                attempt(
                        () -> labelled.computeIfAbsent(kind, this::watch)
                                .forEach(feed -> feed.list().forEach(object -> review(kind, object))),
                        this::search);
            }
        }
        for (HeldObject held : List.copyOf(due)) {
            due.remove(held);
            attempt(() -> tend(held, writer), () -> due.add(held));
        }
    }

    private List<Feed> watch(KindId kind) {
        return spec.names().stream()
                .map(name -> {
                    LabelSelector selector = LabelSelector.parse(Marks.held(name));
                    // This throws if it is forbidden. A watch would make the operator unready instead.
                    cluster.caches().listLive(kind.metadataOnly(), selector, namespace -> true);
                    Feed feed = cluster.caches().open(kind.metadataOnly(), selector);
                    feed.listen((change, origin) ->
                            onHeld(new HeldObject(kind, change.latest().ref()), change.after()));
                    return feed;
                })
                .toList();
    }

    /** Answers only a deletion, since shards see different holders, and would answer each other's writes for ever. */
    private void onHeld(HeldObject held, @Nullable StoredObject object) {
        boolean mayBeHeldElsewhere =
                held.ref().namespace().isEmpty() && cluster.caches().watchesByNamespace();
        if (object != null
                && object.isDeleting()
                && !mayBeHeldElsewhere
                && feeds.primary().peekByIndex(holders, held.entry()).isEmpty()) {
            due.add(held);
        }
    }

    private void review(KindId kind, StoredObject object) {
        HeldObject held = new HeldObject(kind, object.ref());
        if (!HeldObject.patch(object, spec, feeds.primary().peekByIndex(holders, held.entry()))
                .isEmpty()) {
            due.add(held);
        }
    }

    private void tend(HeldObject held, ObjectWriter writer) {
        Attempts.untilDone(held, lost -> {
            StoredObject object = cluster.caches().readLive(held.kind(), held.ref());
            // A note can be forged, so only a pass ever puts the finalizer on.
            if (object != null && spec.names().stream().map(Marks::held).anyMatch(object.finalizers()::contains)) {
                JsonObject patch = HeldObject.patch(object, spec, holdersOf(held));
                if (!patch.isEmpty()) {
                    writer.patch(object, patch, false);
                }
            }
            return held;
        });
    }

    /** A holder may be in another shard, or have left the selector. */
    private List<StoredObject> holdersOf(HeldObject held) {
        List<StoredObject> cached = feeds.primary().byIndex(holders, held.entry());
        KindId kind = spec.primaryKind().metadataOnly();
        return !cached.isEmpty() || !feeds.isSelective()
                ? cached
                : cluster.caches().scopes(kind, Selection.ALL).stream()
                        .flatMap(scope -> cluster
                                .caches()
                                .search(
                                        kind,
                                        scope,
                                        primary ->
                                                HeldObject.heldBy(primary, spec).contains(held))
                                .stream())
                        .toList();
    }

    private void attempt(Runnable action, Runnable again) {
        try {
            action.run();
        } catch (ClusterException e) {
            LOG.debug("Cannot look after the objects that {} holds, and tries again. {}", spec.name(), e.getMessage());
            notBefore = cluster.clocks().nanos() + RETRY.toNanos();
            again.run();
        }
    }
}
