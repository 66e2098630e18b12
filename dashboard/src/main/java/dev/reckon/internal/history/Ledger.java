package dev.reckon.internal.history;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.coordination.Elector;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.webhook.Webhooks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The history, together with what only the running engine knows. */
final class Ledger implements LedgerView {
    private final Engine engine;
    private final KubeCluster cluster;
    private final Map<String, Controller> controllers;
    private final History history;
    private final WebhookHistory webhooks;
    private final Instant startedAt;
    private final Inquiries inquiries;
    private final StorageProbe storage;

    Ledger(Engine engine, History history, WebhookHistory webhooks) {
        this.engine = engine;
        this.cluster = engine.cluster();
        this.controllers = engine.controllers();
        this.history = history;
        this.webhooks = webhooks;
        this.inquiries = new Inquiries(cluster);
        this.storage = new StorageProbe(engine);
        this.startedAt = cluster.clocks().now();
    }

    @Override
    public Overview overview() {
        List<String> problems = engine.health().problems();
        Elector elector = engine.elector();
        return new Overview(
                engine.isLeader(),
                elector == null ? null : elector.lease().toString(),
                elector == null ? null : elector.holder(),
                engine.health().isReady(problems),
                problems,
                controllers.values().stream()
                        .map(each -> historyOf(each.spec().name())
                                .view(
                                        each.queueDepth(),
                                        each.busyWorkers(),
                                        each.workers(),
                                        cluster.caches().knowsItsNamespaces()
                                                && each.feeds().primary().isSynced()))
                        .toList(),
                cluster.caches().views(),
                engine.extensions().stream()
                        .filter(Webhooks.class::isInstance)
                        .map(served -> webhooks.view((Webhooks) served))
                        .findFirst()
                        .orElse(null),
                Settings.HOST,
                elector == null ? null : elector.holderPod(),
                startedAt,
                Optional.ofNullable(cluster.health().silentSince()).orElse(storage.failingSince()),
                cluster.health().notices(),
                RestartsView.of(engine.places()),
                engine.clusters());
    }

    @Override
    public List<ResourceView> resources() {
        List<ResourceView> resources = new ArrayList<>();
        controllers.forEach((name, controller) -> historyOf(name)
                .entries()
                .forEach(entry -> resources.add(entry.view(present(controller, entry.ref())))));
        return resources;
    }

    @Override
    public Optional<ResourceDetail> resource(String reconciler, Ref ref) {
        Controller controller = controllers.get(reconciler);
        if (controller == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(historyOf(reconciler).find(ref))
                .map(entry -> entry.detail(present(controller, ref)));
    }

    @Override
    public Inquiry inquire(String reconciler, Ref ref) {
        Controller controller = controllers.get(reconciler);
        StoredObject primary =
                controller == null ? null : controller.feeds().primary().peek(ref);
        return controller == null || primary == null
                ? Inquiry.NOTHING
                : inquiries.about(primary, present(controller, ref)::children);
    }

    @Override
    public void isBeingWatched() {
        storage.check();
    }

    private Present present(Controller controller, Ref ref) {
        return new CachedPresent(controller, ref, controllers.values(), cluster.health(), webhooks);
    }

    private ReconcilerHistory historyOf(String reconciler) {
        return history.of(engine.tally(reconciler));
    }
}
