package dev.reckon.internal.cache;

import com.google.gson.JsonParseException;
import dev.reckon.ClusterException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.client.WatchStream;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.support.Backoff;
import dev.reckon.internal.view.InformerView;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one store current: it lists, then watches, and starts over when it must. */
final class Informer {
    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(4));
    private static final long HEALTHY_WATCH = Duration.ofSeconds(5).toNanos();
    private static final int STALE_LISTS_BEFORE_RESET = 5;
    private static final int FAILURES_BEFORE_REPORT = 6;

    final Store store;
    private final Caches caches;
    private final KindId kind;
    private final Stores stores;
    private final Feed.Listener listener;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition progress = lock.newCondition();
    // When the newest finished list was requested, and since when a reader wants one.
    private volatile long listedAt = -1;
    private volatile long wantedAt;
    private volatile boolean stopped;
    private volatile @Nullable WatchStream stream;
    private volatile @Nullable Instant lastContact;
    private volatile @Nullable ClusterException problem;
    private volatile @Nullable Thread thread;
    private volatile boolean watched;
    private boolean expired;
    private boolean rediscover;
    private int failures;
    private int staleLists;

    Informer(Caches caches, KindId kind, Stores stores, Scope scope, Feed.Listener listener) {
        this.caches = caches;
        this.kind = kind;
        this.stores = stores;
        this.store = stores.add(scope);
        this.listener = listener;
    }

    void start() {
        thread = caches.threads.start("watch-" + kind.name(), this::run);
    }

    void stop() {
        stopped = true;
        stores.remove(store);
        interruptWatch();
        signal();
    }

    boolean hasListedSince(long time) {
        return listedAt >= time;
    }

    boolean hasWatched() {
        return watched;
    }

    /** Asks for a list that begins no earlier than a time. */
    void relistSince(long time) {
        lock.lock();
        try {
            if (time > wantedAt) {
                wantedAt = time;
                if (!hasListedSince(time)) {
                    interruptWatch();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Waits for a list that began no earlier than a time, and throws what is in its way. */
    void awaitListSince(long time) {
        if (hasListedSince(time)) {
            return;
        }
        relistSince(time);
        lock.lock();
        try {
            long left = caches.settings.requestTimeout().toNanos() * 2;
            while (!hasListedSince(time)) {
                ClusterException failure = problem;
                if (failure != null) {
                    throw failure;
                } else if (left <= 0 || stopped || thread == null) {
                    String why = left <= 0
                            ? "its first list is taking too long."
                            : "Reckon is not running. Read it once the application has started.";
                    throw new ClusterException(0, "Cannot read " + name() + ": " + why);
                }
                left = progress.awaitNanos(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Fence.Closed("The thread was interrupted while it waited for " + name() + ".");
        } finally {
            lock.unlock();
        }
    }

    @Nullable
    ClusterException problem() {
        return problem;
    }

    InformerView view() {
        Scope scope = store.scope;
        ClusterException failure = problem;
        return stores.inspect(() -> new InformerView(
                name(),
                scope.namespace(),
                scope.labels() + scope.fieldSelector(),
                hasListedSince(0),
                store.size(),
                store.version().isEmpty() ? null : store.version(),
                lastContact,
                failure == null ? null : failure.getMessage()));
    }

    private void run() {
        while (!stopped) {
            Duration asked = Duration.ZERO;
            try {
                Resource resource = rediscover ? caches.discovery.refresh(kind) : caches.discovery.resource(kind);
                rediscover = false;
                if (expired || !hasListedSince(wantedAt)) {
                    list(resource);
                }
                watch(resource);
            } catch (ApiFailure failure) {
                asked = failure.retryAfter();
                failed(failure);
            } catch (RuntimeException e) {
                LOG.debug("Cannot follow {}", name(), e);
                String why = e instanceof JsonParseException || e instanceof ClusterException
                        ? e.getMessage()
                        : e.toString();
                failed(new ClusterException(
                        0, "Cannot follow " + name() + ": " + why + ". Check the API server and any proxy before it."));
            }
            rest(asked);
        }
        caches.health.clear(this);
    }

    private void list(Resource resource) {
        long startedAt = caches.clocks.nanos();
        long mark = stores.mark();
        ApiTransport.Listing listing = caches.transport.list(resource, store.scope);
        String known = version();
        boolean older = Versions.isNumeric(listing.version())
                && Versions.isNumeric(known)
                && Versions.isNewer(known, listing.version());
        if (older && ++staleLists < STALE_LISTS_BEFORE_RESET) {
            throw new ClusterException(0, "its list is older than what was read before");
        } else if (older) {
            LOG.warn("The versions of {} went back, as after a restore of etcd. The cache starts afresh.", name());
        }
        staleLists = 0;
        expired = false;
        problem = null;
        lastContact = caches.clocks.now();
        boolean first = !hasListedSince(0);
        for (Change change : stores.replace(store, listing, mark, older)) {
            listener.changed(change, older ? Feed.Origin.RESET : first ? Feed.Origin.FIRST_LIST : Feed.Origin.EVENT);
        }
        listedAt = startedAt;
        signal();
        caches.onProgress.run();
    }

    private void watch(Resource resource) {
        long openedAt = caches.clocks.nanos();
        WatchListener.End end = WatchListener.End.CLOSED;
        boolean connected = false;
        try (WatchStream opened = caches.transport.watch(resource, store.scope, version())) {
            stream = opened;
            if (isInterrupted()) {
                return;
            }
            opened.connect();
            connected = true;
            watched = true;
            caches.watches.watchStarted(name());
            lastContact = caches.clocks.now();
            problem = null;
            caches.health.clear(this);
            for (WatchStream.Event event = opened.next(); event != null; event = opened.next()) {
                deliver(event);
            }
        } catch (IOException | JsonParseException e) {
            end = e instanceof InterruptedIOException ? WatchListener.End.SILENT : WatchListener.End.ERROR;
        } catch (ApiFailure failure) {
            expired = failure.is(ApiFailure.Meaning.EXPIRED);
            end = expired ? WatchListener.End.EXPIRED : WatchListener.End.ERROR;
            if (!expired && !connected && !isInterrupted()) {
                caches.watches.watchEnded(name(), end);
                throw failure;
            }
        }
        if (!isInterrupted()) {
            caches.watches.watchEnded(name(), end);
            boolean lasted = end == WatchListener.End.SILENT || caches.clocks.nanos() - openedAt > HEALTHY_WATCH;
            failures = lasted ? 0 : failures + 1;
            // Watches that keep ending at once deliver nothing, so lists must do their work.
            expired |= failures >= FAILURES_BEFORE_REPORT;
        }
    }

    private void deliver(WatchStream.Event event) {
        lastContact = caches.clocks.now();
        failures = 0;
        StoredObject object = event.object();
        if (object == null) {
            stores.advance(store, event.version());
            return;
        }
        for (Change change : stores.apply(store, object, event.deleted())) {
            listener.changed(change, Feed.Origin.EVENT);
        }
    }

    private void failed(ClusterException failure) {
        failures++;
        boolean definite =
                failure.code() >= 400 && failure.code() < 500 && failure.code() != 429 && failure.code() != 410;
        rediscover = failure.code() == 404;
        // Where only watches fail, lists keep the store current.
        expired |= failures >= FAILURES_BEFORE_REPORT && !caches.health.isUnsettled();
        if (definite || failures >= FAILURES_BEFORE_REPORT || caches.health.isOutage()) {
            problem = failure;
            // A resource that points outside the scope has a problem of its own, which is not the operator's.
            List<String> namespaces = caches.settings.namespaces();
            boolean inScope = namespaces.isEmpty()
                    || store.scope.namespace().isEmpty()
                    || namespaces.contains(store.scope.namespace());
            if (inScope && !stopped && !caches.health.isOutage()) {
                caches.health.report(this, String.valueOf(failure.getMessage()));
            }
            signal();
            caches.onProgress.run();
        }
    }

    private void rest(Duration atLeast) {
        long left = Math.max(
                atLeast.toNanos(), failures == 0 ? 0 : BACKOFF.after(failures).toNanos());
        lock.lock();
        try {
            while (left > 0 && !stopped) {
                left = progress.awaitNanos(left);
            }
        } catch (InterruptedException e) {
            stopped = true;
        } finally {
            lock.unlock();
        }
    }

    private boolean isInterrupted() {
        return stopped || !hasListedSince(wantedAt);
    }

    private void interruptWatch() {
        WatchStream open = stream;
        if (open != null) {
            open.cancel();
        }
    }

    private void signal() {
        lock.lock();
        try {
            progress.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private String version() {
        return stores.inspect(store::version);
    }

    private String name() {
        return caches.discovery.name(kind);
    }
}
