package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Ref;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What some shapes of cluster cost, counted in requests and passes. */
class ShapesIT extends OnACluster {
    @Test
    void forbiddenNamespaceIsNamedAndHoldsUpNoOther() {
        Kube closed = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + closed.namespace());
        script.logic = (widget, pass) -> {
            pass.listIn(V1Secret.class, widget.namespace());
            pass.after(pass.apply(widget.name(), data("x"))).apply(widget.name() + "-next", data("x"));
        };
        try (App unused = start(script)) {
            readyWidget("going", "{}");
        }
        FaultRule forbidden = proxy.always(request -> request.namespace().equals(closed.namespace()))
                .fail(403);
        closed.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: later}}");

        App app = launch(script);

        readyWidget("new", "{}");
        kube.delete("widgets", "going");
        kube.awaitGone("widgets", "going");
        assertThat(app.overview().problems())
                .isNotEmpty()
                .allMatch(problem -> problem.contains("in namespace " + closed.namespace()));
        assertThat(app.isReady()).isTrue();
        forbidden.close();
        closed.awaitReady("widgets", "later");
    }

    @Test
    void childrenAreNotCountedWhereTheyCannotBeSeen() {
        Kube other = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + other.namespace());
        proxy.always(request -> request.namespace().equals(other.namespace())
                        && request.resource().equals("pods")
                        && !request.isWrite())
                .fail(403);
        script.logic = (widget, pass) -> {
            if (pass.owned(V1Pod.class).isEmpty()) {
                V1Pod pod = pod("p-");
                pod.getMetadata().setNamespace(other.namespace());
                pass.create(pod);
            }
        };
        launch(script);

        widget("a", "{}");

        awaitNotReady("a", "in namespace " + other.namespace());
        assertThat(other.list("pods")).isEmpty();
    }

    @Test
    void deletionWaitsForAForbiddenNamespaceThatHasItsChild() {
        Kube other = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + other.namespace());
        try (App unused = run((widget, pass) ->
                pass.apply("far", data("x").metadata(new V1ObjectMeta().namespace(other.namespace()))))) {
            readyWidget("a", "{}");
        }
        FaultRule forbidden = proxy.always(request -> request.namespace().equals(other.namespace()))
                .fail(403);
        kube.delete("widgets", "a");

        launch(script);

        awaitNotReady("a", "in namespace " + other.namespace());
        forbidden.close();
        kube.awaitGone("widgets", "a");
        assertThat(other.list("configmaps")).isEmpty();
    }

    @Test
    void poolsShareOneSearchForPodsThatLostTheirLabel() {
        List<String> pools = List.of("a", "b", "c", "d", "e");
        try (App unused = run(OnACluster::pool)) {
            pools.forEach(name -> readyWidget(name, "{count: 1}"));
        }
        kube.patch("pods", names("pods").get(4), "{metadata: {labels: null}}");
        pools.forEach(name -> edit(name, "{count: 2}"));
        proxy.clearRequests();

        start(script);

        pools.forEach(name -> kube.awaitReady("widgets", name));
        assertThat(names("pods")).hasSize(10);
        assertThat(requests("list", "pods"))
                .filteredOn(list -> list.query().get("labelSelector").startsWith("!"))
                .singleElement()
                .matches(list -> list.header("Accept").contains("PartialObjectMetadataList"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void childrenThatOneQuotaRefusesAreTriedOneAtATimeAndAllRecover(boolean generated) {
        kube.create(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: '0', configmaps: '0'}}}");
        kube.patchStatus(
                "resourcequotas",
                "q",
                "{status: {hard: {pods: '0', configmaps: '0'}, used: {pods: '0', configmaps: '0'}}}");
        properties.put("reckon.backoff-max", "200ms");
        run(generated ? OnACluster::pool : OnACluster::page);
        IntStream.range(0, 20).forEach(i -> widget("w" + i, "{text: x, count: 1}"));
        IntStream.range(0, 20).forEach(i -> awaitNotReady("w" + i, "exceeded quota"));
        proxy.clearRequests();
        int passes = script.passes.get();

        eventually(() -> assertThat(proxy.writes())
                .filteredOn(write -> write.status() == 403)
                .hasSizeGreaterThan(1));

        assertThat(script.passes.get() - passes).as("passes that did not ask").isGreaterThan(20);
        assertThat(proxy.writes())
                .filteredOn(write -> !write.resource().equals("events"))
                .hasSizeLessThan(5);
        kube.delete("resourcequotas", "q");
        kube.awaitList("widgets", all -> all.stream().allMatch(Json::isReady));
    }

    @Test
    void floodInOneNamespaceDelaysAnotherByATurn() throws InterruptedException {
        Kube other = kube.newNamespace();
        properties.putAll(Map.of("reckon.namespaces", namespace + "," + other.namespace(), "reckon.workers", 1));
        CountDownLatch gate = new CountDownLatch(1);
        List<String> order = new CopyOnWriteArrayList<>();
        App app = run((widget, pass) -> {
            gate.await();
            order.add(widget.name());
        });
        IntStream.range(0, 30).forEach(i -> widget("flood" + i, "{}"));
        other.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: quiet}}");
        eventually(() ->
                assertThat(app.overview().reconcilers().get(0).queueDepth()).isEqualTo(30));

        gate.countDown();

        other.awaitReady("widgets", "quiet");
        assertThat(order.indexOf("quiet")).isLessThan(3);
    }

    @Test
    void metadataIsReadAndWatchedAloneAndNeverStandsInForTheObject() {
        kube.create(
                "{apiVersion: v1, kind: Secret, metadata: {name: one, labels: {team: a}, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}, stringData: {password: hunter2}}");
        List<Object> seen = new CopyOnWriteArrayList<>();
        script.arrangements = setup ->
                setup.watchMetadata(V1ServiceAccount.class, account -> List.of(new Ref(namespace, account.getName())));
        App app = run((widget, pass) -> {
            List<V1ObjectMeta> secrets = pass.listMetadata(V1Secret.class, "team=a");
            seen.addAll(secrets);
            widget.status(new Widget.Status(null, secrets.size()));
        });
        readyWidget("a", "{}");
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: two, labels: {team: a}}}");
        kube.await("widgets", "a", widget -> widget.number("status.count") == 2);
        kube.create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}");
        app.awaitEntry("a", view -> view.reconciles() == 3);
        assertThat(seen.toString()).doesNotContain("hunter2");
        assertThat(proxy.requests(request ->
                        request.resource().equals("secrets") && !request.query().containsKey("labelSelector")))
                .hasSize(2)
                .allMatch(request -> request.header("Accept").contains("as=PartialObjectMetadata"));

        Ref one = new Ref(namespace, "one");
        V1Secret whole = app.cluster().get(V1Secret.class, one).orElseThrow();
        assertThat(whole.getData()).containsKey("password");
        assertThat(app.cluster().getMetadata(V1Secret.class, one)).isPresent();
        proxy.holdWatches("secrets");
        app.cluster().update(whole, secret -> secret.getMetadata().putLabelsItem("team", "b"));
        assertThat(app.cluster().getMetadata(V1Secret.class, one).orElseThrow().getLabels())
                .containsEntry("team", "b");
        app.cluster().delete(whole);
        assertThat(app.cluster().listMetadata(V1Secret.class, ""))
                .map(V1ObjectMeta::getName)
                .containsExactly("two");
    }
}
