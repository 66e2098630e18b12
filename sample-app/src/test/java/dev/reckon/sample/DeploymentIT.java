package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/** Applies what is under deploy, and then plays the kubelet: it runs the app with the Pod's account and arguments. */
class DeploymentIT {
    private static final String NAME = "reckon-sample";

    @ParameterizedTest
    @ValueSource(strings = {"base", "namespaced"})
    void samplesRunAsTheGeneratedAccountWithNothingForbidden(String variant, @TempDir Path cache) throws Exception {
        try (ControlPlane plane = ControlPlane.builder()
                        .apiServerFlags("--enable-admission-plugins=OwnerReferencesPermissionEnforcement")
                        .start();
                BucketStandIn service = new BucketStandIn();
                FaultProxy proxy = FaultProxy.start(plane)) {
            Kubectl kubectl = new Kubectl(plane, cache);
            assertThat(kubectl.run("apply", "--kustomize", "../deploy/" + variant))
                    .doesNotContain("Warning");
            Kube home = plane.kube().in(NAME);
            Json pod = admittedPod(home);
            proxy.forwardAs(NAME, pod.text("spec.serviceAccountName"));

            try (ConfigurableApplicationContext app = start(pod, proxy.kubeconfig(NAME), service)) {
                awaitProbes(pod, app);
                useEverySample(plane.kube());
                proxy.awaitRequest(request -> request.is("update", "leases"));
            }

            assertThat(home.list("leases")).hasSize(1);
            assertThat(proxy.requests(request -> request.status() == 403)).isEmpty();
            kubectl.run("delete", "--wait=false", "--kustomize", "../deploy/" + variant);
            assertThat(plane.kube().find("pages", "demo")).isPresent();
        }
    }

    /** The namespace enforces the restricted Pod Security Standard, on Pods but not on Deployments. */
    private static Json admittedPod(Kube home) {
        Json template = home.get("deployments", NAME).at("spec.template");
        return home.request(
                "POST",
                "/api/v1/namespaces/" + NAME + "/pods?dryRun=All",
                "{\"metadata\":{\"name\":\"a\",\"annotations\":"
                        + template.at("metadata.annotations").toJson() + "},\"spec\":"
                        + template.at("spec").toJson() + "}");
    }

    private static ConfigurableApplicationContext start(Json pod, Path kubeconfig, BucketStandIn service) {
        List<String> arguments = new ArrayList<>(List.of(
                "--reckon.kubeconfig=" + kubeconfig,
                "--server.port=0",
                "--spring.profiles.active=showcase",
                "--samples.buckets.url=" + service.url()));
        for (Json argument : pod.list("spec.containers[0].args")) {
            arguments.add(argument.text("").replace("0.0.0.0", "127.0.0.1"));
        }
        return SpringApplication.run(SampleApplication.class, arguments.toArray(String[]::new));
    }

    private static void awaitProbes(Json pod, ConfigurableApplicationContext app) {
        String address = "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port");
        for (String path : List.of(
                pod.text("spec.containers[0].startupProbe.httpGet.path"),
                pod.text("spec.containers[0].livenessProbe.httpGet.path"),
                pod.text("spec.containers[0].readinessProbe.httpGet.path"),
                pod.text("metadata.annotations['prometheus.io/path']"))) {
            await(path).atMost(Duration.ofSeconds(30)).until(() -> status(address + path) == 200);
        }
    }

    private static int status(String url) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.discarding())
                .statusCode();
    }

    private static void useEverySample(Kube kube) throws IOException {
        try (WorkloadSimulator nodes = new WorkloadSimulator(kube)) {
            nodes.automatic();
            kube.apply(sample("Page", "{html: hello}"));
            kube.apply(sample("WorkerPool", "{replicas: 2, image: worker}"));
            kube.apply(sample("Database", "{storage: 1Gi, cpu: '1', memory: 1Gi, config: {a: b}}"));
            List.of("Page", "WorkerPool", "Database").forEach(kind -> kube.awaitReady(kind, "demo"));

            kube.patch("Page", "demo", "{spec: {html: goodbye}}");
            kube.patch("WorkerPool", "demo", "{spec: {replicas: 1}}");
            kube.patch("Database", "demo", "{spec: {cpu: '2', config: null}}");
            List.of("Page", "WorkerPool", "Database").forEach(kind -> kube.awaitReady(kind, "demo"));
            kube.awaitGone("configmaps", "demo-config");

            kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: settings}}");
            kube.apply(sample("Bucket", "{quota: 1}"));
            kube.apply(sample("WebApp", "{image: app, version: '1', secret: settings, monitoring: true}")
                    .replace("demo", "web"));
            kube.awaitReady("Bucket", "demo");
            kube.awaitReady("WebApp", "web");
            kube.installCrds(new ClassPathResource("foreign/servicemonitors.yaml").getContentAsString(UTF_8));
            kube.await("servicemonitors", "web");
            Map.of("Bucket", "demo", "WebApp", "web").forEach((kind, name) -> {
                kube.delete(kind, name);
                kube.awaitGone(kind, name);
            });

            // A pass that fails raises an Event.
            kube.patch("Database", "demo", "{spec: {memory: plenty}}");
            kube.awaitList(
                    "events",
                    events ->
                            events.stream().anyMatch(event -> event.text("type").equals("Warning")));

            kube.delete("Database", "demo");
            kube.awaitGone("Database", "demo");
            assertThat(kube.list("persistentvolumes")).isEmpty();
        }
    }

    private static String sample(String kind, String spec) {
        return "{apiVersion: samples.reckon.dev/v1, kind: " + kind + ", metadata: {name: demo}, spec: " + spec + "}";
    }

    @Test
    void webhooksAreServedThroughTheServiceAsTheGeneratedAccount(@TempDir Path cache) throws Exception {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy proxy = FaultProxy.start(plane)) {
            Kubectl kubectl = new Kubectl(plane, cache);
            kubectl.run("apply", "--server-side", "--kustomize", "../deploy/generated/crds");
            kubectl.run("apply", "--kustomize", "../deploy/webhooks");
            kubectl.run("wait", "--for=condition=Established", "customresourcedefinitions", "--all");
            Kube home = plane.kube().in(NAME);
            String name = NAME + "-webhooks";
            assertThat(home.get("services", name).text("spec.publishNotReadyAddresses"))
                    .isEqualTo("true");
            // Stored before the operator starts, so its first list needs the conversion.
            kubectl.run("delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", name);
            plane.kube().create(sample("Schedule", "{cron: 1 2 3 4 5, image: app}"));
            kubectl.run("apply", "--kustomize", "../deploy/webhooks");
            proxy.forwardAs(NAME, NAME);

            try (ConfigurableApplicationContext app = SpringApplication.run(
                    SampleApplication.class,
                    "--reckon.kubeconfig=" + proxy.kubeconfig(NAME),
                    "--server.address=127.0.0.1",
                    "--server.port=0",
                    "--spring.profiles.active=webhooks",
                    "--reckon.crds.install=true",
                    "--reckon.webhooks.port=0",
                    "--reckon.webhooks.address=127.0.0.1")) {
                // There is no network here, so the Service leads to loopback. The certificate is still checked for its
                // name.
                String port = Http.json("http://127.0.0.1:"
                                + app.getEnvironment().getProperty("local.server.port") + "/reckon/api/overview")
                        .text("webhooks.port");
                assertThat(home.get("services", NAME + "-admit").text("spec.publishNotReadyAddresses"))
                        .isNotEqualTo("true");
                for (String service : List.of(name, NAME + "-admit")) {
                    home.patch(
                            "services",
                            service,
                            "{spec: {type: ExternalName, externalName: localhost, clusterIP: null, clusterIPs: null, ipFamilies: null, ipFamilyPolicy: null}}");
                }
                for (String configuration :
                        List.of("mutatingwebhookconfigurations", "validatingwebhookconfigurations")) {
                    kubectl.run(
                            "patch",
                            configuration,
                            name,
                            "--type=json",
                            "-p",
                            "[{\"op\": \"add\", \"path\": \"/webhooks/0/clientConfig/service/port\", \"value\": " + port
                                    + "}]");
                }
                home.patch(
                        "customresourcedefinitions",
                        "schedules.samples.reckon.dev",
                        "{spec: {conversion: {webhook: {clientConfig: {service: {port: " + port + "}}}}}}");

                plane.kube().withTimeout(Duration.ofSeconds(60)).await("cronjobs", "demo");
                assertThat(plane.kube()
                                .create(sample("Schedule", "{cron: 1 2 3 4 5, image: app}")
                                        .replace("demo", "next"))
                                .text("spec.image"))
                        .isEqualTo("app:latest");
            }

            assertThat(proxy.requests(request -> request.status() == 403)).isEmpty();
        }
    }
}
