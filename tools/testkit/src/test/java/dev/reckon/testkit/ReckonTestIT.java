package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@ReckonTest(classes = ReckonTestIT.Application.class, properties = "reckon.context=production")
class ReckonTestIT {
    private static final List<String> NAMESPACES = new ArrayList<>();
    private static volatile boolean failOnPurpose;

    @Autowired
    ApiClient client;

    @DynamicPropertySource
    static void ownCluster(DynamicPropertyRegistry properties) {
        properties.add("reckon.kubeconfig", () -> "production.kubeconfig");
    }

    @Test
    void applicationIsPointedAtTheProxyWhateverItSays(FaultProxy proxy, @Autowired Environment environment) {
        assertThat(environment.getProperty("reckon.kubeconfig"))
                .isEqualTo(proxy.kubeconfig().toString());
        assertThat(environment.getProperty("reckon.context")).isEqualTo(ControlPlane.CONTEXT);
        assertThat(environment.getProperty("reckon.namespaces")).isEmpty();
        assertThat(client.getBasePath()).isEqualTo(proxy.url().toString());
    }

    @Test
    void crdsAreReadAsWindowsSavesAListOfThemAndAnEmptyFileIsNamed(Kube kube, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("crds.yaml"), """
                apiVersion: v1
                kind: List
                items:
                - apiVersion: apiextensions.k8s.io/v1
                  kind: CustomResourceDefinition
                  metadata: {name: notes.testkit.reckon.dev}
                  spec:
                    group: testkit.reckon.dev
                    scope: Namespaced
                    names: {kind: Note, plural: notes}
                    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
                """, UTF_16);
        List<String> locations = List.of(file.toUri().toString());

        Wiring.installCrds(kube, locations);
        assertThat(kube.list("notes")).isEmpty();

        Files.writeString(file, "");
        assertThatThrownBy(() -> Wiring.installCrds(kube, locations))
                .hasMessageContainingAll("crds.yaml", "holds no Kubernetes object");
    }

    @RepeatedTest(2)
    void eachTestStartsClean(Kube kube, FaultProxy proxy) throws ApiException {
        assertThat(proxy.requests()).isEmpty();
        for (String earlier : NAMESPACES) {
            assertThat(kube.find("namespaces", earlier)).isEmpty();
            assertThat(kube.in(earlier).list("widgets")).isEmpty();
            assertThat(kube.in(earlier).list("configmaps")).isEmpty();
        }
        NAMESPACES.add(kube.namespace());

        kube.create("{apiVersion: v1, kind: Namespace, metadata: {name: same-each-time}}");
        kube.create("{apiVersion: testkit.reckon.dev/v1, kind: Widget, metadata: {name: w, finalizers: [a.io/b]}}");
        createConfigMap(client, kube);
        proxy.assertWrites("create configmaps/child-* 201");
        proxy.refuse();
    }

    @Test
    void failureReportsWhatWasWrittenAndWhatIsAwaited() {
        var listener = new SummaryGeneratingListener();
        failOnPurpose = true;
        try {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(selectClass(Failing.class))
                                    .build(),
                            listener);
        } finally {
            failOnPurpose = false;
        }

        Throwable failure = listener.getSummary().getFailures().get(0).getException();
        assertThat(failure).hasMessageContaining("widgets/w");
        assertThat(failure.getSuppressed()[0])
                .hasMessageContainingAll(
                        "create configmaps/child-",
                        "Widget w: Ready=False, no claim",
                        "PersistentVolumeClaim w: not ready");
    }

    @Nested
    class InANestedClass {
        @Test
        void parametersWorkToo(Kube kube, WorkloadSimulator simulator, ControlPlane plane) {
            kube.create(WorkloadSimulatorIT.CLAIM);

            assertThat(simulator.bindClaim("w").text("metadata.namespace")).isEqualTo(kube.namespace());
            assertThat(plane).isSameAs(ControlPlane.shared());
        }
    }

    private static void createConfigMap(ApiClient client, Kube kube) throws ApiException {
        V1ConfigMap child = new V1ConfigMap().metadata(new V1ObjectMeta().generateName("child-"));
        new CoreV1Api(client).createNamespacedConfigMap(kube.namespace(), child).execute();
    }

    @Configuration(proxyBeanMethods = false)
    static class Application {
        @Bean
        ApiClient ownClient() {
            // The control plane itself, which refuses this client, stands for the developer's cluster.
            return new ApiClient().setBasePath(ControlPlane.shared().url().toString());
        }
    }

    @EnabledIf("isLaunchedOnPurpose")
    @ReckonTest(classes = Application.class)
    static class Failing {
        static boolean isLaunchedOnPurpose() {
            return failOnPurpose;
        }

        @Test
        void neverReady(Kube kube, @Autowired ApiClient client) throws ApiException {
            kube.create("{apiVersion: testkit.reckon.dev/v1, kind: Widget, metadata: {name: w}}");
            kube.patchStatus(
                    "widgets", "w", "{status: {conditions: [{type: Ready, status: 'False', message: no claim}]}}");
            kube.create(WorkloadSimulatorIT.CLAIM);
            createConfigMap(client, kube);
            kube.withTimeout(Duration.ZERO).awaitReady("widgets", "w");
        }
    }
}
