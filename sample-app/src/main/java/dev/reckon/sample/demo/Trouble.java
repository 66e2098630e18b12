package dev.reckon.sample.demo;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Plays everyone else in the cluster. The operator is not told: all that the dashboard shows, it has found out. */
final class Trouble {
    private static final Logger log = LoggerFactory.getLogger(Trouble.class);
    private static final Duration LAG = Duration.ofSeconds(3);

    private final Kube kube;
    private final Kube shop;
    private final Path etcd;
    private final FaultProxy proxy;
    private final WorkloadSimulator nodes;
    private final WorkloadSimulator shopNodes;
    private final ThreadPoolTaskScheduler timer = new ThreadPoolTaskScheduler();
    private final AtomicLong edition = new AtomicLong();

    Trouble(ControlPlane plane, FaultProxy proxy) {
        this.kube = plane.kube();
        this.etcd = plane.etcd();
        this.shop = kube.in("shop");
        this.proxy = proxy;
        this.nodes = new WorkloadSimulator(kube);
        this.shopNodes = new WorkloadSimulator(shop);
    }

    @EventListener(ApplicationReadyEvent.class)
    void start() {
        timer.initialize();
        nodes.run("etcd", etcd);
        proxy.lagWatches("workerpools", LAG);
        proxy.lagWatches("pods", LAG);
        every(4, this::scale);
        every(3, editAndInterrupt("home", this::annotate));
        every(11, editAndInterrupt("news", () -> edit("news")));
        every(1, this::fight);
        every(20, () -> kube.as("editor").patch("schedules", "backup", "{spec: {when: {hour: '25'}}}"));
        every(1, this::releaseOrders);
        every(10, proxy::clearRequests);
    }

    @EventListener(ContextClosedEvent.class)
    void stop() {
        timer.shutdown();
        nodes.close();
        shopNodes.close();
    }

    private void scale() {
        int replicas = ThreadLocalRandom.current().nextInt(2, 9);
        kube.as("autoscaler").patch("workerpools", "thumbnails", "{spec: {replicas: " + replicas + "}}");
    }

    /** Edits a Page, and lets a second writer in just ahead of the operator's next write to it. */
    private Runnable editAndInterrupt(String page, Runnable secondWriter) {
        AtomicBoolean due = new AtomicBoolean();
        proxy.always(request -> request.isWrite()
                        && request.resource().equals("pages")
                        && request.name().equals(page))
                .before(request -> {
                    if (due.getAndSet(false)) {
                        attempt(secondWriter);
                    }
                });
        return () -> {
            due.set(true);
            edit(page);
        };
    }

    private void edit(String page) {
        kube.as("editor").patch("pages", page, "{spec: {html: '<h1>Edition " + edition.incrementAndGet() + "</h1>'}}");
    }

    private void annotate() {
        kube.as("cache-warmer")
                .patch("pages", "home", "{metadata: {annotations: {example.com/warmed: '" + edition + "'}}}");
    }

    private void fight() {
        shop.as("gitops-sync").patch("configmaps", "pricing-html", "{data: {index.html: '<h1>12 a month</h1>'}}");
    }

    /** The claim stays unbound until the user binds it or deletes its Database; then the simulated nodes go on. */
    private void releaseOrders() {
        Json claim = shop.get("persistentvolumeclaims", "orders-data");
        if (claim.text("status.phase").equals("Bound") || claim.has("metadata.deletionTimestamp")) {
            shopNodes.automatic();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They never fail, and all end with the timer.
    private void every(int seconds, Runnable act) {
        timer.scheduleWithFixedDelay(() -> attempt(act), Duration.ofSeconds(seconds));
    }

    // The user may delete any of these resources, and Ctrl-C can reach the API server first.
    private static void attempt(Runnable act) {
        try {
            act.run();
        } catch (RuntimeException e) {
            log.debug("Left out one act of the demo", e);
        }
    }
}
