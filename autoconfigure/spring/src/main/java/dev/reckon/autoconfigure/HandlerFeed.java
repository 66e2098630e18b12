package dev.reckon.autoconfigure;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cluster.Decoded;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.ResourceEventHandler;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one event handler on a thread of its own, so that a slow one holds up no watch. */
final class HandlerFeed<T extends KubernetesObject> {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerFeed.class);
    private static final long LOOK_UP_MILLIS = 500;

    private final Class<T> type;
    private final Feed feed;
    private final ResourceEventHandler<T> handler;
    private final BlockingQueue<Ref> changed = new LinkedBlockingQueue<>();
    // A name waits at most once, so a slow handler cannot make the queue outgrow the store.
    private final Set<Ref> waiting = ConcurrentHashMap.newKeySet();
    private final Feed.Listener listener =
            (change, origin) -> add(change.latest().ref());
    // What the handler was last told. Each notice is the step from there to the store, so none repeats or goes back.
    private final Map<Ref, StoredObject> told = new HashMap<>();

    HandlerFeed(Class<T> type, Feed feed, ResourceEventHandler<T> handler) {
        this.type = type;
        this.feed = feed;
        this.handler = handler;
        feed.listen(listener);
        feed.peekAll().forEach(object -> add(object.ref()));
    }

    void run(long resyncMillis, BooleanSupplier stopped) {
        long resyncedAt = System.nanoTime();
        try {
            while (!stopped.getAsBoolean()) {
                Ref ref = changed.poll(
                        resyncMillis > 0 ? Math.min(resyncMillis, LOOK_UP_MILLIS) : LOOK_UP_MILLIS,
                        TimeUnit.MILLISECONDS);
                if (ref != null) {
                    catchUp(ref);
                }
                if (resyncMillis > 0 && System.nanoTime() - resyncedAt >= TimeUnit.MILLISECONDS.toNanos(resyncMillis)) {
                    resyncedAt = System.nanoTime();
                    told.values().forEach(object -> tell(object, object));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            feed.ignore(listener);
        }
    }

    private void add(Ref ref) {
        if (waiting.add(ref)) {
            changed.add(ref);
        }
    }

    private void catchUp(Ref ref) {
        waiting.remove(ref);
        StoredObject now = feed.peek(ref);
        StoredObject before = now == null ? told.remove(ref) : told.put(ref, now);
        if (before != null && now != null && !before.uid().equals(now.uid())) {
            tell(before, null);
            tell(null, now);
        } else if (before == null || now == null || !before.version().equals(now.version())) {
            tell(before, now);
        }
    }

    private void tell(@Nullable StoredObject before, @Nullable StoredObject now) {
        T old = before == null ? null : Decoded.ifFit(before, type).orElse(null);
        T current = now == null ? null : Decoded.ifFit(now, type).orElse(null);
        try {
            if (old != null && current != null) {
                handler.onUpdate(old, current);
            } else if (current != null) {
                handler.onAdd(current);
            } else if (old != null) {
                handler.onDelete(old, false);
            }
        } catch (RuntimeException | Error e) {
            Threads.rethrowIfFatal(e);
            Redactor redactor = new Redactor();
            Stream.of(before, now).filter(Objects::nonNull).forEach(redactor::note);
            LOG.error("An event handler for {} failed.", type.getSimpleName(), redactor.clean(e));
        }
    }
}
