package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reckon.Ref;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.view.InformerView;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import io.kubernetes.client.informer.cache.Lister;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Leader election and shards. */
class ReplicasIT extends OnACluster {
    private final Script rival = new Script();
    private FaultProxy rivalsProxy;

    @BeforeEach
    void elect() {
        properties.put("reckon.leader-election.enabled", true);
        properties.put("reckon.leader-election.retry-period", "200ms");
        rivalsProxy = closing(FaultProxy.start(plane));
        script.logic = OnACluster::pool;
        rival.logic = OnACluster::pool;
    }

    private App lead() {
        App leader = start(script);
        eventually(() -> assertThat(leader.registry().isLeader()).isTrue());
        return leader;
    }

    private App startRival() {
        properties.put("reckon.kubeconfig", rivalsProxy.kubeconfig(namespace).toString());
        return start(rival);
    }

    @Test
    void standbyIsWarmReadyAndWritesNothing() {
        lead();
        App standby = startRival();
        readyWidget("a", "{count: 1}");
        standby.awaitEntry("a", view -> view.state() == State.READY);
        eventually(() -> assertThat(standby.overview().holder()).isNotNull());

        assertThat(standby.isReady()).isTrue();
        assertThat(standby.registry().enqueue("script", new Ref(namespace, "a"), ""))
                .isFalse();
        assertThatThrownBy(() -> standby.cluster()
                        .create(data("1")
                                .metadata(
                                        new V1ObjectMeta().namespace(namespace).name("x"))))
                .hasMessageContaining("standby");
        assertThat(rivalsProxy.requests()).allMatch(request -> request.method().equals("GET"));
        assertThat(kube.list("leases"))
                .singleElement()
                .matches(lease -> lease.number("spec.leaseDurationSeconds") == 15);
    }

    @Test
    void takeoverCatchesUpBeforeItsFirstPass() {
        App leader = lead();
        App standby = startRival();
        rivalsProxy.holdWatches("pods");
        readyWidget("a", "{count: 3}");
        standby.awaitEntry("a", view -> true);
        leader.close();
        standby.entry("a");

        assertThat(rivalsProxy.writes()).isEmpty();
        assertThat(kube.list("pods")).hasSize(3);
    }

    @Test
    void shutdownDrainsPassesAndThenReleasesTheLease() throws Exception {
        properties.put("reckon.shutdown-timeout", "30s");
        CountDownLatch gate = new CountDownLatch(1);
        script.logic = (widget, pass) -> {
            gate.await();
            pool(widget, pass);
        };
        App leader = lead();
        App standby = startRival();
        widget("a", "{count: 1}");
        leader.awaitEntry("a", ResourceView::running);
        CompletableFuture<Void> shutdown = CompletableFuture.runAsync(leader::close, task -> new Thread(task).start());
        await().during(QUIET).until(() -> !standby.registry().isLeader());
        gate.countDown();
        shutdown.get();

        assertThat(kube.get("widgets", "a").isReady()).isTrue();
        assertThat(requests("update", "leases"))
                .last()
                .matches(release -> release.reply().text("spec.holderIdentity").isEmpty());
        standby.entry("a");
        assertThat(rivalsProxy.writes()).isEmpty();
    }

    @Test
    void leaderThatCannotRenewStopsWritingFirstAndCanLeadAgain() {
        properties.put("reckon.leader-election.lease-duration", "5s");
        properties.put("reckon.leader-election.renew-deadline", "3s");
        Semaphore gate = new Semaphore(0);
        script.logic = (widget, pass) -> {
            gate.acquire();
            pool(widget, pass);
        };
        App first = lead();
        App second = startRival();
        widget("a", "{count: 2}");
        first.awaitEntry("a", ResourceView::running);
        var blackout =
                proxy.always(request -> request.resource().equals("leases")).fail(500);
        await().atMost(Duration.ofSeconds(30)).until(() -> {
            boolean taken = second.registry().isLeader();
            assertThat(taken && first.registry().isLeader()).isFalse();
            return taken;
        });
        kube.awaitReady("widgets", "a");
        gate.release(100);
        first.entry("a");
        assertThat(proxy.writes()).isEmpty();

        blackout.close();
        second.close();
        edit("a", "{count: 3}");
        kube.awaitReady("widgets", "a");
        assertThat(requests("create", "pods")).hasSize(1);
    }

    @Test
    void deletedLeaseIsTakenAgainByItsHolder() {
        App leader = lead();
        Json lease = kube.list("leases").get(0);
        kube.delete("leases", lease.name());

        assertThat(kube.await("leases", lease.name()).text("spec.holderIdentity"))
                .isEqualTo(lease.text("spec.holderIdentity"));
        assertThat(leader.registry().isLeader()).isTrue();
    }

    @Test
    void shardsHaveALeaseEachCacheTheirShareAndHandChildrenOver() {
        properties.put("reckon.label-selector", "shard=a");
        App first = lead();
        properties.put("reckon.label-selector", "shard notin (a)");
        App second = startRival();
        kube.create(
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: moving, labels: {shard: a}}, spec: {count: 2}}");
        kube.awaitReady("widgets", "moving");
        readyWidget("staying", "{count: 1}");
        assertThat(kube.list("leases")).hasSize(2);
        eventually(() -> assertThat(List.of(cached(first, "pods"), cached(second, "pods"), cached(first, "widgets")))
                .containsExactly(2, 1, 1));

        kube.patch("widgets", "moving", "{metadata: {labels: {shard: b}}}");
        second.awaitEntry("moving", view -> view.state() == State.READY);
        eventually(() -> assertThat(List.of(cached(first, "pods"), cached(second, "pods")))
                .containsExactly(0, 3));
        assertThat(requests("create", "pods")).hasSize(2);
        assertThat(rivalsProxy.requests(request -> request.is("create", "pods")))
                .hasSize(1);
    }

    private static int cached(App app, String resource) {
        return app.overview().informers().stream()
                .filter(informer -> informer.resource().startsWith(resource))
                .mapToInt(InformerView::size)
                .sum();
    }

    @Test
    void clusterBeanAndListersOfANewLeaderShowWhatTheOldOneWrote() {
        App leader = lead();
        App standby = startRival();
        Ref ref = new Ref(namespace, "made");
        Lister<V1Secret> secrets = standby.lister(V1Secret.class);
        assertThat(secrets.list()).isEmpty();
        assertThat(standby.cluster().list(V1ServiceAccount.class)).isEmpty();
        eventually(() -> assertThat(rivalsProxy.openWatches("serviceaccounts")).hasSize(1));
        rivalsProxy.holdWatches(FaultProxy.ALL);
        leader.cluster()
                .create(new V1ServiceAccount()
                        .metadata(new V1ObjectMeta().namespace(namespace).name("made")));
        leader.cluster()
                .create(new V1Secret()
                        .metadata(new V1ObjectMeta().namespace(namespace).name("made")));

        leader.close();
        eventually(() -> assertThat(standby.registry().isLeader()).isTrue());

        assertThat(standby.cluster().get(V1ServiceAccount.class, ref)).isPresent();
        assertThat(standby.cluster().list(V1ServiceAccount.class)).hasSize(1);
        assertThat(secrets.list()).hasSize(1);
    }

    @Test
    void leaseThatLapsesDuringTheDrainCancelsWritesInFlight() throws Exception {
        properties.put("reckon.shutdown-timeout", "3m");
        properties.put("reckon.request-timeout", "3m");
        properties.put("reckon.leader-election.lease-duration", "5s");
        properties.put("reckon.leader-election.renew-deadline", "3s");
        Semaphore stall = new Semaphore(0);
        App leader = lead();
        closing(() -> stall.release(1000));
        FaultRule stalled =
                proxy.always(request -> request.is("create", "pods")).before(request -> stall.acquireUninterruptibly());
        widget("a", "{count: 1}");
        stalled.awaitHit();
        Engine engine = leader.bean(Engine.class);
        CompletableFuture<Void> shutdown = CompletableFuture.runAsync(leader::close, task -> new Thread(task).start());
        eventually(() -> assertThat(engine.isRunning()).isFalse());

        proxy.always(request -> request.resource().equals("leases")).fail(500);

        eventually(() -> assertThat(shutdown)
                .as("the drain ends with the cancelled write")
                .isDone());
    }
}
