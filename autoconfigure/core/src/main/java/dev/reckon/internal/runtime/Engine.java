package dev.reckon.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.reckon.Cluster;
import dev.reckon.ClusterException;
import dev.reckon.Reconciler;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.controller.OwnWrites;
import dev.reckon.internal.coordination.Elector;
import dev.reckon.internal.coordination.LeaderCheck;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.coordination.LeaseScope;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.observe.EventSink;
import dev.reckon.internal.observe.Metrics;
import dev.reckon.internal.observe.Standing;
import dev.reckon.internal.observe.Tally;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.ClusterView;
import io.kubernetes.client.openapi.ApiClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All reconcilers of an application. It is built from their classes alone, so they may inject its beans. */
public final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final long TICK_MILLIS = 200;

    private final Settings settings;
    private final KubeCluster cluster;

    private final Leadership leadership;
    private final Threads threads;
    private final Map<String, Controller> controllers = new LinkedHashMap<>();
    private final @Nullable Elector elector;
    private final Metrics metrics;
    private final Standing.Keeper standings;
    private final Map<String, Tally> tallies = new HashMap<>();
    private final EventSink events;
    private final Semaphore attention = new Semaphore(0);
    private final EngineHealth health;
    private final SharedFeeds feeds;
    private final RecordKeys keys;
    private final RestartPlaces places;
    private volatile List<Extension> extensions = List.of();
    private volatile boolean driven;
    private volatile boolean running;
    private volatile boolean stopped;
    private volatile boolean drained;

    /** The cluster must use the same threads, and report to the same metrics. */
    public Engine(Settings settings, KubeCluster cluster, Threads threads, Metrics metrics, Standing.Keeper standings) {
        Clocks clocks = cluster.clocks();
        this.settings = settings;
        this.cluster = cluster;
        this.threads = threads;
        this.metrics = metrics;
        this.standings = standings;
        this.leadership = new Leadership(clocks);
        this.elector = settings.election() == null
                ? null
                : new Elector(settings.election(), LeaseScope.of(settings), cluster, leadership, attention::release);
        this.events = new EventSink(cluster.transport(), clocks, settings.events());
        cluster.caches().requireListsSince(() -> leadership.current().since());
        cluster.caches().onProgress(attention::release);
        this.places = new RestartPlaces(settings.maxRestarts(), clocks);
        OwnWrites ownWrites = new OwnWrites();
        for (OperatorSpec spec : settings.reconcilers().keySet()) {
            Tally tally = new Tally(spec, metrics, elector != null);
            tallies.put(spec.name(), tally);
            Controller controller = new Controller(
                    spec, settings, cluster, leadership, threads, ownWrites, primary -> standings.open(tally, primary));
            controllers.put(spec.name(), controller);
            places.follow(
                    spec,
                    controller.feeds().primary(),
                    ref -> controller.enqueue(ref, "a place for a restart may be free"));
        }
        this.health = new EngineHealth(this, cluster);
        this.feeds = new SharedFeeds(settings, cluster.caches());
        this.keys = new RecordKeys(cluster, settings);
    }

    /** Returns one whose requests go through a client. */
    public static Engine connect(
            ApiClient client,
            Settings settings,
            Clocks clocks,
            ThreadFactory threadFactory,
            Standing.Keeper standings) {
        Threads threads = new Threads(threadFactory);
        Metrics metrics = new Metrics();
        return new Engine(
                settings,
                KubeCluster.connect(client, settings, clocks, threads, metrics, metrics),
                threads,
                metrics,
                standings);
    }

    public Cluster clusterBean() {
        return new SharedCluster(cluster, settings, feeds, controllers.values(), this::checkLeading);
    }

    public ReconcilerRegistry registry() {
        return new Registry(controllers, leadership);
    }

    public EngineHealth health() {
        return health;
    }

    public Settings settings() {
        return settings;
    }

    public KubeCluster cluster() {
        return cluster;
    }

    public Threads threads() {
        return threads;
    }

    public Metrics metrics() {
        return metrics;
    }

    /** Returns them by their reconcilers' names. */
    public Map<String, Controller> controllers() {
        return Collections.unmodifiableMap(controllers);
    }

    public Tally tally(String reconciler) {
        return requireNonNull(tallies.get(reconciler));
    }

    public RestartPlaces places() {
        return places;
    }

    /** Returns null without leader election. */
    public @Nullable Elector elector() {
        return elector;
    }

    public List<Extension> extensions() {
        return extensions;
    }

    public boolean isLeader() {
        return leadership.term() != 0;
    }

    /** Returns the other clusters that its passes use. */
    public List<ClusterView> clusters() {
        return extensions.stream().flatMap(each -> each.clusters().stream()).toList();
    }

    /** Returns the feed that serves a whole kind outside a pass. */
    public Feed feedOf(KindId kind) {
        return feeds.of(kind);
    }

    public boolean hasStopped() {
        return stopped;
    }

    public boolean isRunning() {
        return running;
    }

    /**
     * Begins to list and watch, so that this overlaps with the rest of the application's start. Nothing is written. If
     * a kind is not served, that is left to {@link #start}, which may install its CRD first.
     */
    public void warmUp() {
        metrics.defer();
        threads.start("warm-up", () -> {
            try {
                if (cluster.caches().feeds().stream()
                        .map(Feed::kind)
                        .allMatch(kind -> settings.isOptional(kind.whole())
                                || cluster.discovery().isServed(kind))) {
                    synchronized (this) {
                        if (!stopped) {
                            cluster.caches().start();
                        }
                    }
                }
            } catch (ClusterException unreachable) {
                LOG.debug("The watches wait for the start. {}", unreachable.getMessage());
            }
        });
    }

    /** Undoes {@link #warmUp}, for an application whose start has failed. */
    public synchronized void coolDown() {
        stopped = true;
        cluster.caches().stop();
    }

    /**
     * Starts without waiting for the cluster, unless it is to fail fast.
     *
     * @param extending called once the meters can be added to
     */
    public synchronized void start(
            Function<OperatorSpec, Reconciler<?>> reconcilers,
            Supplier<List<Extension>> extending,
            @Nullable MeterRegistry meters,
            ObservationRegistry observations) {
        if (stopped) {
            throw new IllegalStateException(
                    "Reckon cannot start again once it has stopped. Create a new application context.");
        }
        Map<Controller, Reconciler<?>> instances = setUp(reconcilers);
        if (meters != null) {
            metrics.reportTo(meters, this::isLeader, health::isReady, cluster.caches()::lagSeconds);
            metrics.add(places);
        }
        controllers.forEach((name, controller) -> metrics.add(controller, tally(name)));
        metrics.catchUp();
        extensions = extending.get();
        cluster.caches().start();
        Settings.Workstation workstation = settings.workstation();
        LeaderCheck check = workstation == null ? null : new LeaderCheck(workstation, settings, cluster);
        boolean alone = check == null || isAlone(check);
        if (alone) {
            extensions.forEach(Extension::start);
        }
        if (settings.failFast()) {
            awaitSync();
        }
        running = true;
        events.start(threads, this::checkLeading);
        instances.forEach((controller, reconciler) -> controller.start(
                controller.with(
                        reconciler, keys, places, events.of(controller.spec().name()), familiesOf(controller)),
                observations));
        if (alone) {
            compete();
        } else {
            threads.start("leader-check", () -> awaitBeingAlone(requireNonNull(check)));
        }
        threads.startAnchor("supervisor", this::supervise);

        LOG.info("Started the reconcilers {}.", controllers.keySet());
    }

    /** Lets someone else run the passes, in place of {@link #start}, and then stops. No Lease is taken. */
    public synchronized <R> R drive(
            Function<OperatorSpec, Reconciler<?>> reconcilers,
            List<Extension> extending,
            Function<List<Reconciliation>, R> driver) {
        extensions = extending;
        List<Reconciliation> all = new ArrayList<>();
        setUp(reconcilers)
                .forEach((controller, reconciler) -> all.add(controller.with(
                        reconciler, keys, places, (subject, warning, reason, message) -> {}, familiesOf(controller))));
        cluster.caches().start();
        driven = true;
        running = true;
        try {
            return driver.apply(all);
        } finally {
            stop();
        }
    }

    /** Lets running passes end, and only then gives up the Lease. */
    public synchronized void stop() {
        running = false;
        stopped = true;
        controllers.values().forEach(Controller::stopTaking);
        long deadline = cluster.clocks().nanos() + settings.shutdownTimeout().toNanos();
        try {
            for (Controller controller : controllers.values()) {
                controller.drain(deadline);
            }
            leadership.end();
            cluster.transport().cancelFenced();
            if (elector != null) {
                elector.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            leadership.end();
            drained = true;
            attention.release();
            events.stop();
            extensions.forEach(Extension::stop);
            cluster.caches().stop();
        }
    }

    private Map<Controller, Reconciler<?>> setUp(Function<OperatorSpec, Reconciler<?>> reconcilers) {
        Map<Controller, Reconciler<?>> instances = new LinkedHashMap<>();
        controllers.values().forEach(controller -> instances.put(controller, reconcilers.apply(controller.spec())));
        instances.forEach(
                (controller, reconciler) -> reconciler.setUp(controller.feeds().setup()));
        return instances;
    }

    private Family.Factory familiesOf(Controller controller) {
        return extensions.stream()
                .flatMap(each -> each.familiesOf(controller).stream())
                .findFirst()
                .orElse(Family.Factory.AT_HOME);
    }

    /** Throws unless this replica may write. */
    public void checkLeading() {
        if (leadership.term() == 0 && !(driven && running)) {
            throw new Fence.Closed(
                    running
                            ? "This replica is a standby, and may not write. Check ReconcilerRegistry.isLeader first."
                            : "Reckon is not running, so nothing may be written. Write once the application has started.");
        }
    }

    /** Returns false if the server does not say, and ends the start if there is an installed leader. */
    private boolean isAlone(LeaderCheck check) {
        try {
            check.run();
            return true;
        } catch (ClusterException unknown) {
            return false;
        } catch (InvalidSetupException rival) {
            stop();
            throw rival;
        }
    }

    private void awaitBeingAlone(LeaderCheck check) {
        while (!stopped) {
            try {
                check.run();
                cluster.health().clear(check);
                synchronized (this) {
                    if (!stopped) {
                        extensions.forEach(Extension::start);
                        compete();
                    }
                }
                return;
            } catch (ClusterException | InvalidSetupException obstacle) {
                cluster.health().report(check, String.valueOf(obstacle.getMessage()));
                Fence.sleep(Duration.ofSeconds(1));
            }
        }
    }

    private void compete() {
        if (elector == null) {
            leadership.leadAlone();
        } else {
            elector.start(threads);
        }
    }

    private void supervise() {
        try {
            long known = 0;
            // It outlasts the drain, during which a Lease can lapse and a pass can time out.
            while (!drained) {
                long term = leadership.term();
                if (term != known) {
                    known = term;
                    cluster.caches().catchUp();
                }
                extensions.forEach(extension -> extension.tick(term));
                controllers.values().forEach(controller -> controller.tick(term));
                places.tick();
                cluster.transport().cancelFenced();
                standings.tick();
                if (attention.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                    attention.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("The supervisor was interrupted.", e);
        }
    }

    private void awaitSync() {
        while (!cluster.caches().isWatching()) {
            List<ClusterException> problems = cluster.caches().problems();
            if (!problems.isEmpty()) {
                stop();
                throw new InvalidSetupException(
                        problems.stream()
                                .map(Throwable::getMessage)
                                .distinct()
                                .collect(Collectors.joining(System.lineSeparator())),
                        "Do as it says, or set reckon.fail-fast=false to stay up and wait.");
            }
            Fence.sleep(Duration.ofMillis(20));
        }
    }
}
