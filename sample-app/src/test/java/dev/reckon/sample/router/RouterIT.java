package dev.reckon.sample.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The contract of the Router sample, under the generated RBAC. */
@ReckonTest(classes = RouterOperator.class, properties = "spring.profiles.active=router")
class RouterIT {
    private static final String OURS = "status.parents[controller=samples.reckon.dev/router]";

    private static void route(Kube kube, String name, String spec) {
        kube.apply(
                "{apiVersion: samples.reckon.dev/v1, kind: Route, metadata: {name: " + name + "}, spec: " + spec + "}");
    }

    @Test
    void servesItsRoutesAndLeavesAllElseAlone(Kube kube, FaultProxy proxy, ControlPlane plane) throws IOException {
        plane.kube().apply("{apiVersion: v1, kind: Namespace, metadata: {name: reckon-sample}}");
        plane.kube().apply(Files.readString(Path.of("../deploy/generated/rbac/rbac.yaml")));
        // The operator keeps its key in the namespace of its context.
        plane.kube()
                .apply(Files.readString(Path.of("../deploy/generated/rbac/rbac.yaml"))
                        .replace("-records\n  namespace: reckon-sample", "-records\n  namespace: default"));
        proxy.forwardAs("reckon-sample", "reckon-sample");
        route(kube, "shop", "{routers: [edge, mesh], host: shop.example.com}");
        route(kube, "odd", "{routers: [edge], host: 'no host'}");
        Json theirs = kube.patchStatus(
                        "routes", "shop", "{status: {parents: [{controller: istio, router: mesh, accepted: false}]}}")
                .at("status.parents[0]");
        kube.apply(
                "{apiVersion: samples.reckon.dev/v1, kind: Router, metadata: {name: mesh}, spec: {className: istio}}");
        kube.apply(
                "{apiVersion: samples.reckon.dev/v1, kind: Router, metadata: {name: edge}, spec: {className: reckon}}");

        kube.await("routes", "shop", route -> route.has(OURS));
        kube.await("routes", "odd", route -> route.has(OURS));
        kube.awaitReady("routers", "edge");
        proxy.awaitSilence(Duration.ofMillis(500));
        assertThat(kube.get("configmaps", "edge-routes").map("data"))
                .isEqualTo(Map.of(kube.namespace() + ".shop", "shop.example.com"));
        assertThat(kube.get("routes", "shop").text(OURS + ".accepted")).isEqualTo("true");
        assertThat(kube.get("routes", "odd").text(OURS + ".accepted")).isEqualTo("false");

        proxy.clearRequests();
        route(kube, "shop", "{routers: [mesh], host: shop.example.com}");
        assertThat(kube.await("routes", "shop", route -> !route.has(OURS)).list("status.parents"))
                .containsExactly(theirs);
        proxy.awaitRequest(request -> request.is("patch", "routes/status"));
        proxy.assertWrites("apply configmaps/edge-routes 200", "patch routes/shop/status 200");

        kube.patch("routers", "edge", "{spec: {className: istio}}");
        kube.await("routers", "edge", router -> !router.has("metadata.finalizers"));
        assertThat(kube.get("routes", "odd").has(OURS)).isFalse();
        assertThat(kube.find("configmaps", "edge-routes")).isPresent();
        assertThat(kube.get("routers", "mesh").has("status")).isFalse();
        assertThat(proxy.requests(request -> request.status() == 403)).isEmpty();
        assertThat(plane.kube().get("clusterroles", "reckon-sample").list("rules"))
                .filteredOn(rule -> rule.text("resources").contains("\"routes\""))
                .map(rule -> rule.text("verbs"))
                .containsExactly("[\"get\",\"list\",\"watch\"]");
    }
}
