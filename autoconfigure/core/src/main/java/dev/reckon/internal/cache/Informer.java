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
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.InformerView;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Keeps one store current, one step at a time. {@link InformerSteps} decides what it does next. */
final class Informer {
    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final Duration AFTER_DEFECT = Duration.ofSeconds(1);
    private static final long HEALTHY_WATCH = Duration.ofSeconds(5).toNanos();

    final Store store;
    final SyncState sync = new SyncState();

    private final Caches caches;
    private final KindId kind;
    private final Stores stores;
    private final Feed.Listener listener;
    private final InformerSteps steps = new InformerSteps();
    private final Stepper stepper;
    private volatile @Nullable WatchStream stream;
    private volatile boolean unwatchable;
    private volatile @Nullable Instant lastContact;
    private volatile boolean watched;
    private volatile String notice = "";
    // Whether readers may have been served without it before its first list.
    private volatile boolean late;

    Informer(Caches caches, KindId kind, Stores stores, Scope scope, Feed.Listener listener, boolean late) {
        this.late = late;
        this.caches = caches;
        this.kind = kind;
        this.stores = stores;
        this.store = stores.add(scope, sync);
        this.listener = listener;
        this.stepper = new Stepper(caches.informerThreads, kind, () -> take(this::step));
    }

    void start() {
        sync.setRunning(true);
        stepper.start();
    }

    void stop() {
        sync.setRunning(false);
        stepper.stop();
        stores.remove(store);
        cancelWatch();
        caches.health.clear(this);
    }

    /** Ends its rest, because the kind is known to be served again. Readers wait for its list. */
    void expectList() {
        sync.setProblem(null);
        stepper.wake();
    }

    /** Returns whether the server has ever accepted its watch, or its kind is optional and absent or forbidden. */
    boolean hasWatched() {
        return watched || isDispensable(sync.absence()) || isDispensable(sync.problem());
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
        return (failure != null && caches.health.canDoWithout(kind))
                || (failure instanceof ApiFailure api
                        && (api.is(ApiFailure.Meaning.UNSERVED) || api.is(ApiFailure.Meaning.DENIED))
                        && caches.settings.isOptional(kind.whole()));
    }

    /** Asks for a list that begins no earlier than a time. */
    void relistSince(long time) {
        if (sync.wantListSince(time)) {
            cancelWatch();
            if (unwatchable) {
                stepper.wake();
            }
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
        boolean absent = failure != null && isDispensable(failure) && failure.code() == 404;
        return stores.inspect(() -> new InformerView(
                name(),
                scope.namespace(),
                (scope.labels() + " " + scope.fieldSelector()).strip() + (kind.partial() ? " (metadata only)" : ""),
                sync.hasListedSince(0),
                store.size(),
                store.version().isEmpty() ? null : store.version(),
                lastContact,
                failure == null || absent ? outage : failure.getMessage(),
                absent));
    }

    /** The step returns how long to wait before the next, or null if it has seen to that itself. */
    private void take(Supplier<@Nullable Duration> step) {
        // Stands if even the report of a failure throws, since an informer with no next step would freeze its store.
        Duration delay = AFTER_DEFECT;
        try {
            delay = step.get();
        } catch (ApiFailure failure) {
            failed(failure);
            delay = Collections.max(List.of(failure.retryAfter(), steps.backoff()));
        } catch (RuntimeException | Error e) {
            Threads.rethrowIfFatal(e);
            boolean expected = e instanceof JsonParseException || e instanceof ClusterException;
            LOG.atLevel(expected || steps.hasFailed() ? Level.DEBUG : Level.WARN)
                    .setCause(e)
                    .log("Cannot follow {}", name());
            failed(ApiFailure.unread(
                    name(), (expected ? e.getMessage() : e) + ". Check the API server and any proxy before it."));
            delay = steps.backoff();
        } finally {
            if (!sync.isRunning()) {
                caches.health.clear(this);
            } else if (delay != null) {
                stepper.next(delay);
            }
        }
    }

    /** Takes the step that is due. */
    private @Nullable Duration step() {
        if (sync.isListWanted()) {
            steps.relist();
        }
        switch (steps.next()) {
            case DISCOVER -> discover();
            case LIST -> list();
            case WATCH -> {
                return caches.discovery.resource(kind).watchable() ? watch() : awaitReader();
            }
        }
        return Duration.ZERO;
    }

    private void discover() {
        // After a 404, what is known of the kind may date from a CRD that has been replaced.
        try {
            if (steps.hasFailed()) {
                caches.discovery.refreshUnlessRecent(kind);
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
        ApiTransport.Listing listing =
                caches.transport.list(caches.discovery.resource(kind), store.scope, this::compact);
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
        Feed.Origin origin = older
                ? Feed.Origin.RESET
                : sync.hasListedSince(0) ? Feed.Origin.EVENT : late ? Feed.Origin.LATE_LIST : Feed.Origin.FIRST_LIST;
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

    private @Nullable Duration watch() {
        long openedAt = caches.clocks.nanos();
        WatchStream opened =
                caches.transport.watch(caches.discovery.resource(kind), store.scope, version(), stepper.isDedicated());
        stream = opened;
        if (isCancelled()) {
            return steps.backoff();
        }
        try {
            opened.connect();
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.EXPIRED) || isCancelled()) {
                return watchEnded(failure, openedAt);
            }
            caches.watches.watchEnded(name(), WatchListener.End.ERROR);
            throw failure;
        }
        watched = true;
        caches.watches.watchStarted(name());
        lastContact = caches.clocks.now();
        sync.setProblem(null);
        caches.health.clear(this);
        caches.health.withdraw(notice);
        opened.follow(this::deliver, failure -> take(() -> watchEnded(failure, openedAt)));
        return null;
    }

    private Duration watchEnded(@Nullable Throwable failure, long openedAt) {
        WatchListener.End end = WatchListener.End.of(failure);
        if (failure instanceof Error defect) {
            throw defect;
        } else if (end == WatchListener.End.EXPIRED) {
            steps.relist();
        } else if (failure instanceof RuntimeException defect
                && !(failure instanceof ApiFailure || failure instanceof JsonParseException)) {
            throw defect;
        }
        if (!isCancelled()) {
            caches.watches.watchEnded(name(), end);
            steps.watchEnded(end == WatchListener.End.SILENT || caches.clocks.nanos() - openedAt > HEALTHY_WATCH);
        }
        return steps.backoff();
    }

    /** A kind with no watch is listed for each read instead. */
    private @Nullable Duration awaitReader() {
        watched = true;
        unwatchable = true;
        steps.delivered();
        caches.health.clear(this);
        if (sync.isListWanted()) {
            return Duration.ZERO;
        }
        stepper.pause();
        return null;
    }

    private void deliver(WatchStream.Event event) {
        lastContact = caches.clocks.now();
        steps.delivered();
        StoredObject object = event.object();
        if (object == null) {
            stores.advance(store, event.version());
        } else {
            stores.apply(store, object, event.deleted()).forEach(change -> listener.changed(change, Feed.Origin.EVENT));
            // After the listeners, so that no pass waits for it.
            stores.cooledBy(store, object.ref()).ifPresent(StoredObject::pack);
        }
    }

    private void failed(ClusterException failure) {
        int code = failure.code();
        steps.failed(code, caches.health.isUnsettled());
        boolean definite = code >= 400 && code < 500 && code != 429 && code != 410;
        if (definite || steps.keepsFailing() || caches.health.isOutage()) {
            // A read from a namespace outside the scope fails only its reader. The operator stays ready.
            boolean matters = caches.namespaces.includes(store.scope.namespace()) && !isDispensable(failure);
            if (matters && sync.isRunning() && !caches.health.isOutage()) {
                caches.health.report(
                        this, String.valueOf(failure.getMessage()), code == 403 ? store.scope.namespace() : "");
            } else if (!matters) {
                // A server that is starting may have given another answer first, which nothing else would take back.
                caches.health.clear(this);
            }
            if (code == 403
                    && isDispensable(failure)
                    && caches.settings.isOptional(kind.whole())
                    && !caches.health.isUnsettled()) {
                notice = "The optional kind " + kind.name() + " is installed, and the passes that use it fail. "
                        + failure.getMessage();
                caches.health.notice(notice);
            }
            if ((code == 401 || code == 403) && !store.scope.namespace().isEmpty()) {
                late = true;
            }
            sync.setProblem(failure);
            // The operator stays ready without such a kind, so nothing else would show that its cache has gone stale.
            if (code == 403
                    && caches.health.canDoWithout(kind)
                    && !caches.health.isUnsettled()
                    && sync.hasListedSince(0)) {
                late = true;
                sync.distrustList();
                listener.denied(kind);
            }
            caches.onProgress.run();
        }
    }

    /** Lets a list take little more room than the store has already. */
    private StoredObject compact(StoredObject item) {
        StoredObject known = stores.inspect(() -> Optional.ofNullable(store.observed(item.ref())))
                .orElse(null);
        if (known != null && known.isSameState(item)) {
            return known;
        }
        item.pack();
        return item;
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
