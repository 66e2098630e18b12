package dev.reckon.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.reckon.Cluster;
import dev.reckon.ClusterException;
import dev.reckon.Reconciler;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.controller.OwnWrites;
import dev.reckon.internal.coordination.Elector;
import dev.reckon.internal.coordination.LeaderCheck;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.decide.LeaseScope;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.observe.EventSink;
import dev.reckon.internal.observe.History;
import dev.reckon.internal.observe.Metrics;
import dev.reckon.internal.observe.WebhookHistory;
import dev.reckon.internal.plan.PlanReport;
import dev.reckon.internal.plan.PlanRequest;
import dev.reckon.internal.plan.PlannedCluster;
import dev.reckon.internal.plan.Planner;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.children.RestartPlaces;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.spec.WebhookSettings;
import dev.reckon.internal.spec.WebhookSpec;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.webhook.Serving;
import dev.reckon.internal.webhook.Webhooks;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.openapi.ApiClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
    private final @Nullable PlannedCluster planned;
    private final Leadership leadership;
    private final Threads threads;
    private final Map<String, Controller> controllers = new LinkedHashMap<>();
    private final @Nullable Elector elector;
    private final Metrics metrics = new Metrics();
    private final History history;
    private final EventSink events;
    private final Semaphore attention = new Semaphore(0);
    private final EngineView view;
    private final SharedFeeds feeds;
    private final RecordKeys keys;
    private final RestartPlaces places;
    private @Nullable Webhooks webhooks;
    private volatile boolean running;
    private volatile boolean stopped;
    private volatile boolean drained;

    /** An engine that plans can never write, and neither can its client from then on. */
    public Engine(ApiClient client, Settings settings, Clocks clocks, ThreadFactory threadFactory, boolean plans) {
        this.settings = settings;
        this.threads = new Threads(threadFactory);
        this.history = new History(clocks, settings, metrics);
        this.planned = plans ? new PlannedCluster(client, settings, clocks, threads, metrics, metrics) : null;
        this.cluster = planned != null
                ? planned.cluster()
                : KubeCluster.connect(client, settings, clocks, threads, metrics, metrics);
        this.leadership = new Leadership(clocks);
        this.elector = settings.election() == null || plans
                ? null
                : new Elector(settings.election(), LeaseScope.of(settings), cluster, leadership, attention::release);
        this.events = new EventSink(cluster.transport(), clocks, settings.events());
        cluster.caches().requireListsSince(() -> leadership.current().since());
        cluster.caches().onProgress(attention::release);
        this.places = new RestartPlaces(settings.maxRestarts(), clocks);
        OwnWrites ownWrites = new OwnWrites();
        for (OperatorSpec spec : settings.reconcilers().keySet()) {
            Controller controller = new Controller(
                    spec, settings, cluster, leadership, threads, ownWrites, history.of(spec.name())::open);
            controllers.put(spec.name(), controller);
            places.follow(
                    spec,
                    controller.feeds().primary(),
                    ref -> controller.enqueue(ref, "a place for a restart may be free"));
        }
        this.view =
                new EngineView(cluster, controllers, history, leadership, elector, threads, places, this::isRunning);
        this.feeds = new SharedFeeds(settings, cluster.caches());
        this.keys = new RecordKeys(cluster, settings);
    }

    public Cluster clusterBean() {
        return new SharedCluster(cluster, settings, feeds, controllers.values(), this::checkLeading);
    }

    public ReconcilerRegistry registry() {
        return new Registry(controllers, leadership);
    }

    public EngineView view() {
        return view;
    }

    /** Returns a view of the store in the official client's terms. */
    public <T extends KubernetesObject> SharedIndexInformer<T> informer(Class<T> type) {
        return new InformerBridge<>(type, feeds.of(KindId.of(type)), threads, () -> stopped);
    }

    public boolean isRunning() {
        return running;
    }

    /** Starts without waiting for the cluster, unless it is to fail fast. */
    public synchronized void start(
            Function<OperatorSpec, Reconciler<?>> reconcilers,
            Function<WebhookSpec, Object> hooks,
            Supplier<Serving> sslBundle,
            @Nullable MeterRegistry meters,
            ObservationRegistry observations) {
        if (stopped) {
            throw new IllegalStateException(
                    "Reckon cannot start again once it has stopped. Create a new application context.");
        }
        Map<Controller, Reconciler<?>> instances = setUp(reconcilers);
        if (meters != null) {
            metrics.reportTo(meters, () -> leadership.term() != 0, view::isReady, cluster.caches()::lagSeconds);
            metrics.add(places::view, places::oldestSeconds);
        }
        controllers.forEach((name, controller) -> metrics.add(controller, history.of(name)));
        WebhookSettings served = settings.webhooks();
        if (served != null) {
            WebhookHistory reviews = new WebhookHistory(served.hooks(), metrics, cluster.clocks());
            webhooks = new Webhooks(served, cluster, hooks, sslBundle, this::checkLeading, reviews);
            reviews.follow(webhooks);
            view.show(reviews);
        }
        cluster.caches().start();
        Settings.Workstation workstation = settings.workstation();
        LeaderCheck check = workstation == null ? null : new LeaderCheck(workstation, settings, cluster);
        boolean alone = check == null || isAlone(check);
        if (alone && webhooks != null) {
            webhooks.start(threads, () -> leadership.term() != 0);
        }
        if (settings.failFast()) {
            awaitSync();
        }
        running = true;
        events.start(threads, this::checkLeading);
        instances.forEach((controller, reconciler) -> controller.start(
                controller.with(
                        reconciler, keys, places, events.of(controller.spec().name())),
                observations));
        if (alone) {
            compete();
        } else {
            threads.start("leader-check", () -> awaitBeingAlone(requireNonNull(check)));
        }
        threads.startAnchor("supervisor", this::supervise);
        threads.start("version-check", this::checkVersions);
        LOG.info("Started the reconcilers {}.", controllers.keySet());
    }

    /** Works out what the reconcilers would change, in place of {@link #start}. */
    public synchronized PlanReport plan(
            Function<OperatorSpec, Reconciler<?>> reconcilers, PlanRequest request, Consumer<String> progress) {
        List<Reconciliation> all = new ArrayList<>();
        setUp(reconcilers)
                .forEach((controller, reconciler) ->
                        all.add(controller.with(reconciler, keys, places, (subject, warning, reason, message) -> {})));
        cluster.caches().start();
        running = true;
        try {
            return new Planner(requireNonNull(planned), settings, request, progress).run(all);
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
            if (webhooks != null) {
                webhooks.stop();
            }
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

    private void checkLeading() {
        if (leadership.term() == 0 && !(planned != null && running)) {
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
                        if (webhooks != null) {
                            webhooks.start(threads, () -> leadership.term() != 0);
                        }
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
                controllers.values().forEach(controller -> controller.tick(term));
                places.tick();
                cluster.transport().cancelFenced();
                history.expire();
                if (attention.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                    attention.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("The supervisor was interrupted.", e);
        }
    }

    /** A kind with converters is left out, since its conversion may be registered only a moment later. */
    private void checkVersions() {
        WebhookSettings served = settings.webhooks();
        controllers.values().stream()
                .map(controller -> controller.spec().primaryKind())
                .distinct()
                .filter(kind -> !kind.isBuiltIn()
                        && (served == null
                                || served.hooks().stream()
                                        .noneMatch(hook -> hook.role() == WebhookSpec.Role.CONVERT
                                                && hook.kind().is(kind.group(), kind.name()))))
                .forEach(kind -> ConversionCheck.run(cluster, kind));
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
