package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.sample.bucket.Bucket;
import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.sample.webapp.WebApp;
import dev.reckon.testkit.FaultExploration;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.ComponentScan;

class ShowcaseExplorationIT {
    private BucketStandIn service;

    @ComponentScan(basePackageClasses = Bucket.class)
    static class Buckets {}

    @ComponentScan(basePackageClasses = WebApp.class)
    static class WebApps {}

    /** It keeps the ID in the status alone, which a failed write loses. */
    @Operator(name = "leaky")
    static class Leaky implements Reconciler<Bucket> {
        private final String url;

        Leaky(@Value("${samples.buckets.url}") String url) {
            this.url = url;
        }

        @Override
        public void reconcile(Bucket bucket, Pass pass) throws Exception {
            if (bucket.status() == null || bucket.status().id() == null) {
                HttpRequest create = HttpRequest.newBuilder(URI.create(url + "/buckets"))
                        .header("Idempotency-Key", UUID.randomUUID().toString())
                        .POST(HttpRequest.BodyPublishers.ofString("{\"quota\": 1}"))
                        .build();
                bucket.status(new Bucket.Status(HttpClient.newHttpClient()
                        .send(create, HttpResponse.BodyHandlers.ofString())
                        .body()));
            }
        }
    }

    @BeforeEach
    void startService() throws IOException {
        service = new BucketStandIn();
    }

    @AfterEach
    void stopService() {
        service.close();
    }

    private FaultExploration buckets(Class<?> operator) {
        return FaultExploration.of(operator)
                .parallelism(4)
                .properties("logging.level.root=off", "spring.profiles.active=showcase")
                .properties("samples.buckets.url=" + service.url() + "/${reckon.testkit.namespace}")
                .invariant(
                        "one bucket for each Bucket",
                        kube -> assertThat(service.buckets(kube.namespace())).hasSameSizeAs(kube.list("buckets")))
                .step(kube -> {
                    kube.apply(
                            "{apiVersion: samples.reckon.dev/v1, kind: Bucket, metadata: {name: a}, spec: {quota: 1}}");
                    kube.awaitReady("buckets", "a");
                });
    }

    @Test
    void bucketSurvivesEveryFaultWithNoLeak() {
        var result = buckets(Buckets.class)
                .step(kube -> {
                    kube.delete("buckets", "a");
                    kube.awaitGone("buckets", "a");
                })
                .replay(FaultExplorationIT.orAll("crash:*,lost-reply:*,restore:*"))
                .run();

        assertThat(result.survived()).contains("crash:patch:buckets:2", "crash:patch:buckets:3", "restore:step:1");
    }

    @Test
    void catchesAnIdThatOnlyTheStatusKeeps() {
        assertThatThrownBy(buckets(Leaky.class)::run)
                .hasMessageContainingAll("With a", "the invariant \"one bucket for each Bucket\" does not hold");
    }

    @Test
    void webAppSurvivesEveryFault() {
        var result = FaultExploration.of(WebApps.class)
                .parallelism(4)
                .properties("logging.level.root=off", "spring.profiles.active=showcase")
                .step(kube -> {
                    kube.apply(
                            "{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: one}}");
                    kube.apply(
                            "{apiVersion: samples.reckon.dev/v1, kind: WebApp, metadata: {name: a}, spec: {image: a, version: '1', secret: settings, monitoring: true}}");
                    kube.awaitReady("webapps", "a");
                })
                .replay(FaultExplorationIT.orAll("restart:*,*:jobs:*,restore:*"))
                .run();

        assertThat(result.survived()).contains("restart:apply:jobs:1", "restore:step:1");
    }
}
