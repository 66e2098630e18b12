package dev.reckon.sample.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.sample.Http;
import dev.reckon.sample.SampleApplication;
import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Etcd;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/** Today's engine on the very objects that a release left, UIDs and field managers included. */
class UpgradeIT {
    @SuppressWarnings("try") // The application only has to run.
    @ParameterizedTest
    @ValueSource(strings = {"format-1.jsonl", "format-2.jsonl", "format-3.jsonl"})
    void objectsOfAReleaseGetAtMostNewMarksAndAreThenPrunedAndTornDownInOrder(String fixture) throws Exception {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy proxy = FaultProxy.start(plane);
                BucketStandIn service = new BucketStandIn()) {
            Kube kube = restore(plane, fixture);
            kube.list("buckets").forEach(bucket -> service.put(bucket.text("status.id"), 1));
            Map<String, Integer> buckets = service.buckets("");
            List<String> before = contents(kube);
            List<String> collectable = withOwner(kube);
            assertThat(collectable).contains("db-auth", "db-data");
            collectable.removeAll(List.of("db-auth", "db-data"));

            start(kube, proxy, service).close();
            assertThat(contents(kube)).isEqualTo(before);
            assertThat(withOwner(kube)).isEqualTo(collectable);
            assertThat(kube.list("jobs")).isEmpty();
            assertThat(service.buckets("")).isEqualTo(buckets);
            assertThat(kube.list("buckets"))
                    .allMatch(bucket ->
                            bucket.map("metadata.annotations").containsKey("bucket.record.reckon.dev/signatures"));
            assertThat(kube.list("pods"))
                    .allMatch(pod -> pod.map("metadata.annotations").containsKey("reckon.dev/owner"));

            proxy.clearRequests();
            try (ConfigurableApplicationContext app = start(kube, proxy, service);
                    WorkloadSimulator nodes = new WorkloadSimulator(kube)) {
                assertThat(proxy.writes()).as("the writes of a second start").isEmpty();

                nodes.automatic();
                String password = kube.get("secrets", "db-auth").text("data.password");
                kube.patch("databases", "db", "{spec: {config: null}}");
                kube.awaitGone("configmaps", "db-config");
                kube.patch("workerpools", "pool", "{spec: {replicas: 1}}");
                kube.awaitList("pods", pods -> pods.size() == 1);
                kube.patch("pages", "home", "{spec: {html: goodbye}}");
                kube.await(
                        "configmaps",
                        "home-html",
                        map -> map.text("data['index.html']").equals("goodbye"));
                assertThat(kube.get("secrets", "db-auth").text("data.password")).isEqualTo(password);

                proxy.clearRequests();
                kube.delete("databases", "db");
                kube.awaitGone("databases", "db");
                assertThat(proxy.requests(request -> request.verb().equals("delete") && request.status() == 200))
                        .map(Request::resource)
                        .containsExactly(
                                "statefulsets", "persistentvolumeclaims", "persistentvolumes", "secrets", "services");
            }
        }
    }

    private static Kube restore(ControlPlane plane, String fixture) throws IOException, InterruptedException {
        ReleaseFixture.installCrds(plane.kube());
        plane.kube().apply("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
        Kube kube = plane.kube().in("shop");
        for (String line : new ClassPathResource("releases/" + fixture)
                .getContentAsString(UTF_8)
                .lines()
                .toList()) {
            Json object = Json.parse(line);
            Etcd.put(plane, object);
            Json stored = kube.in(
                            object.text("metadata.namespace").isEmpty() ? "shop" : object.text("metadata.namespace"))
                    .await(object.text("kind"), object.name());
            assertThat(stored.uid()).isEqualTo(object.uid());
            assertThat(stored.at("metadata.managedFields")).isEqualTo(object.at("metadata.managedFields"));
        }
        return kube;
    }

    /** Returns what must not change of each object: all but its annotations, its owner and the status of a primary. */
    private static List<String> contents(Kube kube) {
        return ReleaseFixture.RESOURCES.stream()
                .flatMap(resource -> kube.list(resource).stream())
                .map(object -> object.uid()
                        + Stream.of("spec", "data", "metadata.labels", "metadata.finalizers")
                                .map(object::text)
                                .toList())
                .toList();
    }

    private static List<String> withOwner(Kube kube) {
        return ReleaseFixture.RESOURCES.stream()
                .flatMap(resource -> kube.list(resource).stream())
                .filter(object -> object.has("metadata.ownerReferences"))
                .map(Json::name)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Starts the sample app, and waits until each resource has had its passes and is ready. */
    private static ConfigurableApplicationContext start(Kube kube, FaultProxy proxy, BucketStandIn service) {
        ConfigurableApplicationContext app = SpringApplication.run(
                SampleApplication.class,
                "--spring.profiles.active=showcase",
                "--samples.buckets.url=" + service.url(),
                "--reckon.kubeconfig=" + proxy.kubeconfig(),
                "--server.address=127.0.0.1",
                "--server.port=0");
        String api = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port")
                + "/reckon/api/resources?state=ready";
        int primaries = 3 + kube.list("buckets").size() + kube.list("webapps").size();
        await().atMost(Duration.ofSeconds(60)).until(() -> Http.json(api).number("total") == primaries);
        proxy.awaitSilence(Duration.ofSeconds(1));
        return app;
    }
}
