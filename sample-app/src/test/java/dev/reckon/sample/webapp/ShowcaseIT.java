package dev.reckon.sample.webapp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.internal.history.LedgerView;
import dev.reckon.sample.bucket.Bucket;
import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import dev.reckon.testkit.TestClock;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Service;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The contracts of the Bucket and WebApp samples. */
@ActiveProfiles("showcase")
@ReckonTest(crds = {"classpath*:META-INF/reckon/crds/*.yaml", "classpath:foreign/servicemonitors.yaml"})
class ShowcaseIT {
    private static final Duration IDLE = Duration.ofMillis(300);
    private static BucketStandIn service;

    @Autowired
    private LedgerView ledger;

    @DynamicPropertySource
    static void startService(DynamicPropertyRegistry properties) throws IOException {
        service = new BucketStandIn();
        properties.add("samples.buckets.url", service::url);
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @Test
    void bucketIsMadeOnceMendedAndDeletedUnlessRetained(Kube kube, FaultProxy proxy, TestClock clock) {
        Bucket bucket = new Bucket();
        bucket.getMetadata().setName("photos");
        bucket.spec(new Bucket.Spec(5, Bucket.DeletionPolicy.DELETE));
        service.failNext(500, 429, 500);
        kube.create(bucket);
        String id = kube.awaitReady(Bucket.class, "photos").status().id();
        assertThat(service.buckets("")).isEqualTo(Map.of(id, 5));
        assertThat(kube.get(V1ConfigMap.class, "photos-bucket").getData()).isEqualTo(Map.of("id", id));

        service.lose(id);
        // The timer counts from the end of the pass.
        await().until(() -> ledger.resources().stream().noneMatch(each -> each.running()));
        proxy.awaitSilence(IDLE);
        clock.advance(Duration.ofSeconds(30));
        String second = kube.withTimeout(Duration.ofSeconds(15))
                .await(Bucket.class, "photos", found -> !found.status().id().equals(id))
                .status()
                .id();

        kube.patch("buckets", "photos", "{spec: {quota: 7, deletionPolicy: Retain}}");
        kube.create("{apiVersion: samples.reckon.dev/v1, kind: Bucket, metadata: {name: scratch}, spec: {quota: 1}}");
        for (String name : List.of("photos", "scratch")) {
            kube.awaitReady("buckets", name);
            kube.delete("buckets", name);
            kube.awaitGone("buckets", name);
        }
        assertThat(service.buckets("")).isEqualTo(Map.of(second, 7));
    }

    @Test
    void webAppMigratesRestartsScalesAndKeepsItsStatusTrue(Kube kube, FaultProxy proxy, WorkloadSimulator nodes) {
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: one}}");
        kube.apply("""
        apiVersion: samples.reckon.dev/v1
        kind: WebApp
        metadata: {name: shop}
        spec:
          {image: shop, version: '1', secret: settings, monitoring: true, template: {spec: {nodeSelector: {disk: ssd}}}}
        """);
        assertThat(nodes.makeReady("jobs", "shop-migrate-1").number("spec.ttlSecondsAfterFinished"))
                .isEqualTo(60);
        Json template = nodes.makeReady("deployments", "shop").at("spec.template");
        assertThat(template.text("spec.nodeSelector.disk") + " " + template.text("spec.containers[name=app].image"))
                .isEqualTo("ssd shop:1");
        kube.awaitReady("webapps", "shop");
        kube.await("servicemonitors", "shop");

        kube.delete("jobs", "shop-migrate-1");
        kube.patch("secrets", "settings", "{metadata: {labels: {a: b}}}");
        kube.request(
                "PATCH",
                "/apis/samples.reckon.dev/v1/namespaces/" + kube.namespace() + "/webapps/shop/scale",
                "{spec: {replicas: 3}}");
        assertThat(kube.await("deployments", "shop", web -> web.number("spec.replicas") == 3)
                        .at("spec.template"))
                .isEqualTo(template);
        kube.patch("secrets", "settings", "{stringData: {password: two}}");
        kube.await("deployments", "shop", web -> !web.at("spec.template").equals(template));

        kube.patch("webapps", "shop", "{spec: {version: '2'}}");
        kube.await("jobs", "shop-migrate-2");
        proxy.awaitSilence(IDLE);
        assertThat(kube.get("deployments", "shop").text("spec.template.spec.containers[0].image"))
                .isEqualTo("shop:1");
        nodes.makeReady("jobs", "shop-migrate-2");
        kube.await(
                "deployments",
                "shop",
                web -> web.text("spec.template.spec.containers[0].image").equals("shop:2"));
        kube.patch("webapps", "shop", "{spec: {version: '1'}}");
        kube.await(
                "deployments",
                "shop",
                web -> web.text("spec.template.spec.containers[0].image").equals("shop:1"));
        assertThat(proxy.requests(request -> request.resource().equals("jobs") && request.status() == 201))
                .hasSize(2);

        kube.delete("secrets", "settings");
        kube.await(
                "webapps", "shop", app -> app.condition("Ready").text("message").contains("settings to exist"));
        nodes.makeReady("deployments", "shop");
        assertThat(kube.await(WebApp.class, "shop", app -> app.status().readyReplicas() == 3)
                        .conditions())
                .allMatch(condition -> condition.getStatus().equals("False"));
        assertThat(kube.list(V1Service.class)).hasSize(1);
    }
}
