package dev.reckon.sample.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.sample.Http;
import dev.reckon.sample.SampleApplication;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Etcd;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/** Today's engine on the very objects that a release left, UIDs and field managers included. */
class UpgradeIT {
    @ParameterizedTest
    @ValueSource(strings = {"format-1.jsonl", "format-2.jsonl", "format-3.jsonl"})
    void objectsOfAReleaseAreTakenOverWithNoWriteThenPrunedAndTornDownInOrder(String fixture) throws Exception {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy proxy = FaultProxy.start(plane)) {
            Kube kube = restore(plane, fixture);
            try (ConfigurableApplicationContext app = SpringApplication.run(
                            SampleApplication.class,
                            "--reckon.kubeconfig=" + proxy.kubeconfig(),
                            "--server.address=127.0.0.1",
                            "--server.port=0");
                    WorkloadSimulator nodes = new WorkloadSimulator(kube)) {
                String api = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port")
                        + "/reckon/api/resources?state=ready";
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> Http.json(api).number("total") == 3);
                proxy.awaitSilence(Duration.ofSeconds(1));
                assertThat(proxy.requests(request -> !request.method().equals("GET")))
                        .isEmpty();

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
            Json stored = kube.await(object.text("kind"), object.name());
            assertThat(stored.uid()).isEqualTo(object.uid());
            assertThat(stored.at("metadata.managedFields")).isEqualTo(object.at("metadata.managedFields"));
        }
        return kube;
    }
}
