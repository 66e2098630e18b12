package dev.reckon.internal.cache;

import com.google.gson.JsonParseException;
import dev.reckon.ClusterException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.client.WatchStream;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.view.InformerView;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one store current, on a thread of its own. {@link InformerSteps} decides what it does next. */
final class Informer {
    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final long HEALTHY_WATCH = Duration.ofSeconds(5).toNanos();

    final Store store;
    final SyncState sync = new SyncState();

    private final Caches caches;
    private final KindId kind;
    private final Stores stores;
    private final Feed.Listener listener;
    private final InformerSteps steps = new InformerSteps();
    private volatile @Nullable WatchStream stream;
    private volatile @Nullable Instant lastContact;
    private volatile boolean watched;
    // Whether it began after readers had been served without it.
    private final boolean late;

    Informer(Caches caches, KindId kind, Stores stores, Scope scope, Feed.Listener listener, boolean late) {
        this.late = late;
        this.caches = caches;
        this.kind = kind;
        this.stores = stores;
        this.store = stores.add(scope, sync);
        this.listener = listener;
    }

    void start() {
        sync.setRunning(true);
        caches.threads.start("watch-" + kind.name(), this::run);
    }

    void stop() {
        sync.setRunning(false);
        stores.remove(store);
        cancelWatch();
    }

    /** Returns whether the server has ever accepted its watch, or its kind is optional and absent. */
    boolean hasWatched() {
        return watched || isDispensable(sync.absence());
    }

    /** Returns what keeps it from listing or watching, unless that does not matter. */
    @Nullable
    ClusterException problem() {
        return isDispensable(sync.problem()) ? null : sync.problem();
    }

    /** Tells the listener that all its objects have left the scope. */
    void withdraw() {
        stores.list(store).forEach(object -> listener.changed(new Change(object, null), Feed.Origin.EVENT));
    }

    private boolean isDispensable(@Nullable ClusterException failure) {
        return failure instanceof ApiFailure api
                && api.is(ApiFailure.Meaning.UNSERVED)
                && caches.settings.isOptional(kind);
    }

    /** Asks for a list that begins no earlier than a time. */
    void relistSince(long time) {
        if (sync.wantListSince(time)) {
            cancelWatch();
        }
    }

    /** Waits for a list that began no earlier than a time, and throws what is in its way. */
    void awaitListSince(long time) {
        if (!sync.hasListedSince(time)) {
            relistSince(time);
            sync.awaitListSince(time, caches.settings.requestTimeout().multipliedBy(2), name());
        }
    }

    @Nullable
    Instant lastContact() {
        return lastContact;
    }

    InformerView view() {
        Scope scope = store.scope;
        ClusterException failure = sync.problem();
        String outage = caches.health.isOutage() ? "The API server does not answer." : null;
        return stores.inspect(() -> new InformerView(
                name(),
                scope.namespace(),
                scope.labels() + scope.fieldSelector(),
                sync.hasListedSince(0),
                store.size(),
                store.version().isEmpty() ? null : store.version(),
                lastContact,
                failure == null
                        ? outage
                        : isDispensable(failure)
                                ? "It is optional, and the cluster does not serve it."
                                : failure.getMessage()));
    }

    private void run() {
        try {
            while (sync.isRunning()) {
                sync.rest(step().toNanos());
            }
        } catch (InterruptedException e) {
            sync.setRunning(false);
        }
        caches.health.clear(this);
    }

    /** Takes one step, and returns how long to wait before the next. */
    private Duration step() throws InterruptedException {
        try {
            if (sync.isListWanted()) {
                steps.relist();
            }
            switch (steps.next()) {
                case DISCOVER -> discover();
                case LIST -> list();
                case WATCH -> {
                    if (caches.discovery.resource(kind).watchable()) {
                        watch();
                        return steps.backoff();
                    }
                    awaitReader();
                }
            }
            return Duration.ZERO;
        } catch (ApiFailure failure) {
            failed(failure);
            return Collections.max(List.of(failure.retryAfter(), steps.backoff()));
        } catch (RuntimeException e) {
            LOG.debug("Cannot follow {}", name(), e);
            String why =
                    e instanceof JsonParseException || e instanceof ClusterException ? e.getMessage() : e.toString();
            failed(new ClusterException(
                    0, "Cannot follow " + name() + ": " + why + ". Check the API server and any proxy before it."));
            return steps.backoff();
        }
    }

    private void discover() {
        // After a 404, what is known of the kind may date from a CRD that has been replaced.
        try {
            if (steps.hasFailed()) {
                caches.discovery.refresh(kind);
            } else {
                caches.discovery.resource(kind);
            }
        } catch (ApiFailure failure) {
            // A server that is starting denies kinds that it has.
            if (failure.is(ApiFailure.Meaning.UNSERVED) && sync.absence() == null && !caches.health.isUnsettled()) {
                sync.setAbsent(failure);
                listener.served(kind, false);
            }
            throw failure;
        }
        steps.discovered();
    }

    private void list() {
        long startedAt = caches.clocks.nanos();
        long mark = stores.mark();
        ApiTransport.Listing listing = caches.transport.list(caches.discovery.resource(kind), store.scope);
        String known = version();
        boolean older = Versions.isNumeric(listing.version())
                && Versions.isNumeric(known)
                && Versions.isNewer(known, listing.version());
        boolean knownToBeRestored = !sync.hasListedSince(caches.wentBackAt());
        if (older && !knownToBeRestored && !steps.believesStaleList()) {
            throw new ClusterException(0, "its list is older than what was read before");
        } else if (older && !knownToBeRestored) {
            LOG.warn("The versions of {} went back, as after a restore of etcd. The caches start afresh.", name());
            caches.wentBack(startedAt);
        }
        steps.listed();
        lastContact = caches.clocks.now();
        Feed.Origin origin =
                older ? Feed.Origin.RESET : late || sync.hasListedSince(0) ? Feed.Origin.EVENT : Feed.Origin.FIRST_LIST;
        List<Change> changes = stores.replace(
                store, listing, mark, older, caches.discovery.resource(kind).watchable());
        // Without a watch, a list is some reader's doing, and would wake that reader to list again.
        if (caches.discovery.resource(kind).watchable()) {
            changes.forEach(change -> listener.changed(change, origin));
        }
        boolean wasAbsent = sync.absence() != null;
        sync.listed(startedAt);
        if (wasAbsent) {
            listener.served(kind, true);
        }
        caches.onProgress.run();
    }

    private void watch() {
        long openedAt = caches.clocks.nanos();
        WatchListener.End end = WatchListener.End.CLOSED;
        boolean connected = false;
        try (WatchStream opened = caches.transport.watch(caches.discovery.resource(kind), store.scope, version())) {
            stream = opened;
            if (isCancelled()) {
                return;
            }
            opened.connect();
            connected = true;
            watched = true;
            caches.watches.watchStarted(name());
            lastContact = caches.clocks.now();
            sync.setProblem(null);
            caches.health.clear(this);
            for (WatchStream.Event event = opened.next(); event != null; event = opened.next()) {
                deliver(event);
            }
        } catch (IOException | JsonParseException e) {
            end = e instanceof InterruptedIOException ? WatchListener.End.SILENT : WatchListener.End.ERROR;
        } catch (ApiFailure failure) {
            end = failure.is(ApiFailure.Meaning.EXPIRED) ? WatchListener.End.EXPIRED : WatchListener.End.ERROR;
            if (end == WatchListener.End.EXPIRED) {
                steps.relist();
            } else if (!connected && !isCancelled()) {
                caches.watches.watchEnded(name(), end);
                throw failure;
            }
        }
        if (!isCancelled()) {
            caches.watches.watchEnded(name(), end);
            steps.watchEnded(end == WatchListener.End.SILENT || caches.clocks.nanos() - openedAt > HEALTHY_WATCH);
        }
    }

    /** A kind with no watch is listed for each read instead. */
    private void awaitReader() throws InterruptedException {
        watched = true;
        steps.delivered();
        caches.health.clear(this);
        sync.awaitWish();
    }

    private void deliver(WatchStream.Event event) {
        lastContact = caches.clocks.now();
        steps.delivered();
        StoredObject object = event.object();
        if (object == null) {
            stores.advance(store, event.version());
        } else {
            stores.apply(store, object, event.deleted()).forEach(change -> listener.changed(change, Feed.Origin.EVENT));
        }
    }

    private void failed(ClusterException failure) {
        int code = failure.code();
        steps.failed(code, caches.health.isUnsettled());
        boolean definite = code >= 400 && code < 500 && code != 429 && code != 410;
        if (definite || steps.keepsFailing() || caches.health.isOutage()) {
            // If one resource reads from a namespace outside the scope, only that resource fails. The operator stays
            // ready.
            boolean matters =
                    caches.namespaces.includes(store.scope.namespace()) && !(code == 404 && isDispensable(failure));
            if (matters && sync.isRunning() && !caches.health.isOutage()) {
                caches.health.report(this, String.valueOf(failure.getMessage()));
            }
            sync.setProblem(failure);
            caches.onProgress.run();
        }
    }

    private boolean isCancelled() {
        return !sync.isRunning() || sync.isListWanted();
    }

    private void cancelWatch() {
        WatchStream open = stream;
        if (open != null) {
            open.cancel();
        }
    }

    private String version() {
        return stores.inspect(store::version);
    }

    private String name() {
        return caches.discovery.name(kind);
    }
}
