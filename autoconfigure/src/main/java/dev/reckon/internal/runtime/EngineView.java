package dev.reckon.internal.runtime;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.coordination.Elector;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.observe.History;
import dev.reckon.internal.observe.Present;
import dev.reckon.internal.observe.WebhookHistory;
import dev.reckon.internal.reconcile.children.RestartPlaces;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.LedgerView;
import dev.reckon.internal.view.Overview;
import dev.reckon.internal.view.ResourceDetail;
import dev.reckon.internal.view.ResourceView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The history, together with what only the running engine knows. */
public final class EngineView implements LedgerView {
    // Each pass that ignores its timeout costs a thread, which only a restart gets back.
    private static final int MOST_STUCK = 100;

    private final KubeCluster cluster;
    private final Map<String, Controller> controllers;
    private final History history;
    private final Leadership leadership;
    private final @Nullable Elector elector;
    private final Threads threads;
    private final RestartPlaces places;
    private final BooleanSupplier running;
    private final Instant startedAt;
    private volatile @Nullable WebhookHistory webhooks;

    EngineView(
            KubeCluster cluster,
            Map<String, Controller> controllers,
            History history,
            Leadership leadership,
            @Nullable Elector elector,
            Threads threads,
            RestartPlaces places,
            BooleanSupplier running) {
        this.places = places;
        this.cluster = cluster;
        this.controllers = controllers;
        this.history = history;
        this.leadership = leadership;
        this.elector = elector;
        this.threads = threads;
        this.running = running;
        this.startedAt = cluster.clocks().now();
    }

    void show(WebhookHistory served) {
        webhooks = served;
    }

    /** Returns whether it can work, if only in some of its namespaces. */
    public boolean isReady() {
        return isReady(problems());
    }

    /** Returns what keeps the replica from working, anywhere. */
    public List<String> problems() {
        if (running.getAsBoolean()) {
            cluster.transport().checkContact();
        }
        List<String> problems = cluster.health().problems();
        WebhookHistory served = webhooks;
        if (!running.getAsBoolean()) {
            return List.of("Reckon is not running.");
        } else if (!problems.isEmpty()) {
            return problems;
        } else if (served != null && !served.isReady()) {
            return List.of("The webhooks are not registered yet.");
        }
        return controllers.values().stream()
                .filter(controller -> !controller.isSynced())
                .map(controller ->
                        "The caches of reconciler " + controller.spec().name() + " are not in sync yet.")
                .toList();
    }

    private boolean isReady(List<String> problems) {
        if (problems.isEmpty()) {
            return true;
        }
        Set<String> troubled = cluster.health().troubledNamespaces();
        WebhookHistory served = webhooks;
        return running.getAsBoolean()
                && !troubled.isEmpty()
                && !troubled.contains("")
                && cluster.caches().watchesBesides(troubled)
                && (served == null || served.isReady())
                && controllers.values().stream().allMatch(Controller::isSynced);
    }

    /** Returns what only a restart can cure. */
    public List<String> defects() {
        List<String> defects = new ArrayList<>();
        threads.dead().forEach(name -> defects.add("Thread " + name + " has died; the log has its stack trace."));
        if (stuck() >= MOST_STUCK) {
            defects.add(stuck() + " passes have timed out and never returned.");
        }
        return defects;
    }

    public int stuck() {
        return controllers.values().stream().mapToInt(Controller::stuckPasses).sum();
    }

    @Override
    public Overview overview() {
        List<String> problems = problems();
        WebhookHistory served = webhooks;
        return new Overview(
                leadership.term() != 0,
                elector == null ? null : elector.lease().toString(),
                elector == null ? null : elector.holder(),
                isReady(problems),
                problems,
                controllers.values().stream()
                        .map(each -> history.of(each.spec().name())
                                .view(
                                        each.queueDepth(),
                                        each.busyWorkers(),
                                        each.workers(),
                                        cluster.caches().knowsItsNamespaces()
                                                && each.feeds().primary().isSynced()))
                        .toList(),
                cluster.caches().views(),
                served == null ? null : served.view(),
                Settings.HOST,
                elector == null ? null : elector.holderPod(),
                startedAt,
                cluster.health().silentSince(),
                cluster.health().notices(),
                places.view());
    }

    @Override
    public List<ResourceView> resources() {
        List<ResourceView> resources = new ArrayList<>();
        controllers.forEach((name, controller) -> history.of(name)
                .entries()
                .forEach(entry -> resources.add(
                        entry.view(present(controller, entry.ref()).staleSince()))));
        return resources;
    }

    @Override
    public Optional<ResourceDetail> resource(String reconciler, Ref ref) {
        Controller controller = controllers.get(reconciler);
        if (controller == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(history.of(reconciler).find(ref))
                .map(entry -> entry.detail(present(controller, ref)));
    }

    private Present present(Controller controller, Ref ref) {
        return new CachedPresent(controller, ref, controllers.values(), cluster.health(), webhooks);
    }
}
