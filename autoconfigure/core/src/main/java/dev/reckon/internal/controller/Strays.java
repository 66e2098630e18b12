package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the primaries that have left the reconciler's selector with its finalizer on them. Such a primary gets no
 * pass while it lives. Once it is being deleted, it is brought back into the feed, so that its teardown runs. Only the
 * thread that ticks opens and closes watches.
 */
final class Strays {
    private static final Logger LOG = LoggerFactory.getLogger(Strays.class);

    private final ReconcilerFeeds feeds;
    private final Caches caches;
    private final Threads threads;
    private final Queue<StoredObject> departed = new ConcurrentLinkedQueue<>();
    private final Map<Ref, Feed> watches = new HashMap<>();
    // What takes each out of the feed again.
    private final Map<Ref, Runnable> readmitted = new HashMap<>();

    Strays(ReconcilerFeeds feeds, Caches caches, Threads threads) {
        this.feeds = feeds;
        this.caches = caches;
        this.threads = threads;
    }

    /** Takes in the last state of a primary that has left the feed, by its deletion or by an edit. */
    void departed(StoredObject last) {
        if (feeds.isSelective() && isHeld(last)) {
            departed.add(last);
        }
    }

    /** Looks in the background for those that left while another replica led, or none. */
    void search() {
        OperatorSpec spec = feeds.spec();
        if (feeds.isSelective()
                && (spec.cleansUp()
                        || spec.hasChildren()
                        || !spec.writesStatusOf().isEmpty())) {
            KindId kind = spec.primaryKind().metadataOnly();
            threads.start(
                    "strays",
                    () -> caches.scopes(kind, Selection.ALL).forEach(scope -> {
                        try {
                            departed.addAll(caches.search(
                                    kind,
                                    scope,
                                    each -> isHeld(each) && feeds.primary().peek(each.ref()) == null));
                        } catch (ClusterException e) {
                            LOG.info(
                                    "Cannot look for resources that have left the selector of {}, and tries again at the next resync. {}",
                                    spec.name(),
                                    e.getMessage());
                        }
                    }));
        }
    }

    void tick(boolean leading) {
        for (StoredObject last = departed.poll(); last != null; last = departed.poll()) {
            if (leading && !caches.isBuried(last)) {
                watches.computeIfAbsent(
                        last.ref(), ref -> caches.open(feeds.spec().primaryKind(), ref));
            }
        }
        for (Ref ref : List.copyOf(watches.keySet())) {
            Feed watch = requireNonNull(watches.get(ref));
            StoredObject state = watch.peek(ref);
            boolean matchesAgain = feeds.primary().peek(ref) != null && !readmitted.containsKey(ref);
            if (!leading || (watch.isSynced() && (state == null || !isHeld(state) || matchesAgain))) {
                caches.release(requireNonNull(watches.remove(ref)));
                Optional.ofNullable(readmitted.remove(ref)).ifPresent(Runnable::run);
            } else if (state != null && state.isDeleting()) {
                readmitted.computeIfAbsent(ref, same -> caches.extend(feeds.primary(), ref));
            }
        }
    }

    private boolean isHeld(StoredObject primary) {
        return Finalizer.isHeldBy(primary, feeds.spec(), feeds.shard());
    }
}
