package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/**
 * Installs the sample's chart with Helm, and then plays the kubelet: it runs the app with the Pod's account and
 * arguments.
 */
class ChartIT {
    private static final String CHART = "../deploy/generated/chart";
    private static final String SCHEDULES = "schedules.samples.reckon.dev";

    private static Json podOf(Kube home) {
        return home.list("deployments").get(0).at("spec.template.spec");
    }

    private static ConfigurableApplicationContext start(Kube home, FaultProxy proxy) {
        proxy.forwardAs(home.namespace(), podOf(home).text("serviceAccountName"));
        List<String> arguments = new ArrayList<>(List.of(
                "--reckon.kubeconfig=" + proxy.kubeconfig(home.namespace()),
                "--server.port=0",
                "--reckon.webhooks.port=0",
                "--reckon.webhooks.address=127.0.0.1",
                "--spring.profiles.active=webhooks",
                "--reckon.reconcilers.schedule.enabled=false"));
        podOf(home)
                .list("containers[0].args")
                .forEach(argument -> arguments.add(
                        argument.text("").replace("0.0.0.0", "127.0.0.1").replace("delay=5s", "delay=0s")));
        return SpringApplication.run(SampleApplication.class, arguments.toArray(String[]::new));
    }

    private static List<String> bundles(Kube kube) {
        return Stream.concat(
                        kube.list("validatingwebhookconfigurations").stream()
                                .map(each -> each.text("webhooks[0].clientConfig.caBundle")),
                        Stream.of(kube.get("customresourcedefinitions", SCHEDULES)
                                .text("spec.conversion.webhook.clientConfig.caBundle")))
                .toList();
    }

    @Test
    @SuppressWarnings("try")
    void twoReleasesRunSideBySideAndOutlastAnUpgradeAndAReinstallation(@TempDir Path folder) throws Exception {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy firstProxy = FaultProxy.start(plane);
                FaultProxy secondProxy = FaultProxy.start(plane)) {
            Helm helm = new Helm(plane, folder);
            Kube kube = plane.kube();
            assertThat(helm.run("lint", "--strict", CHART)).contains("0 chart(s) failed");
            kube.apply("{apiVersion: v1, kind: Namespace, metadata: {name: team}}");
            for (String namespace : List.of("one", "2")) {
                kube.apply("{apiVersion: v1, kind: Namespace, metadata: {name: '" + namespace
                        + "', labels: {pod-security.kubernetes.io/warn: restricted}}}");
                String notes = helm.run(
                        "install",
                        "ops",
                        CHART,
                        "--namespace=" + namespace,
                        "--set=watchedNamespaces={" + namespace + (namespace.equals("one") ? ",team}" : "}"));
                assertThat(notes).doesNotContain("PodSecurity");
            }

            try (ConfigurableApplicationContext first = start(kube.in("one"), firstProxy)) {
                kube.await(
                        "customresourcedefinitions",
                        SCHEDULES,
                        crd -> crd.has("spec.conversion.webhook.clientConfig.caBundle"));
                try (ConfigurableApplicationContext second = start(kube.in("2"), secondProxy)) {
                    for (String namespace : List.of("one", "2")) {
                        kube.in(namespace)
                                .apply(
                                        "{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: home}, spec: {html: hello}}");
                        kube.in(namespace).awaitReady("pages", "home");
                    }
                    await().until(() -> !bundles(kube).contains(""));
                    assertThat(Stream.of(firstProxy, secondProxy).flatMap(proxy -> proxy.requests().stream()))
                            .noneMatch(request -> request.status() == 403);
                }
                deleteAWatchedNamespace(plane);
            }
            assertThat(secondProxy.writes())
                    .noneMatch(write ->
                            write.namespace().equals("one") || write.name().equals(SCHEDULES));

            List<String> bundles = bundles(kube);
            helm.run("upgrade", "ops", CHART, "--namespace=one", "--reuse-values", "--set=watchedNamespaces={one}");
            assertThat(bundles(kube)).isEqualTo(bundles);

            helm.run("uninstall", "ops", "--namespace=one");
            assertThat(kube.in("one").list("deployments")).isEmpty();
            assertThat(kube.in("one").find("pages", "home")).isPresent();
            installAgainWithAwkwardValues(helm, kube, folder);
        }
    }

    private static void deleteAWatchedNamespace(ControlPlane plane) {
        Kube team = plane.kube().in("team");
        try (WorkloadSimulator nodes = new WorkloadSimulator(team)) {
            nodes.automatic();
            team.apply(
                    "{apiVersion: samples.reckon.dev/v1, kind: Database, metadata: {name: db}, spec: {storage: 1Gi, cpu: '1', memory: 1Gi}}");
            team.awaitList("rolebindings", all -> all.size() == 2);
            // In the namespace controller's order, which it does not promise.
            Stream.of("roles", "rolebindings", "databases")
                    .forEach(resource -> team.list(resource).forEach(each -> team.delete(resource, each.name())));

            team.awaitGone("databases", "db");
            team.awaitList("rolebindings", List::isEmpty);
        }
    }

    private static void installAgainWithAwkwardValues(Helm helm, Kube kube, Path folder)
            throws IOException, InterruptedException {
        String monitors = new ClassPathResource("foreign/servicemonitors.yaml").getContentAsString(UTF_8);
        kube.installCrds(monitors);
        kube.installCrds(
                monitors.replace("ServiceMonitor", "PrometheusRule").replace("servicemonitor", "prometheusrule"));
        Path values = Files.writeString(folder.resolve("values.yaml"), """
                image: {repository: example.com/ops, tag: 20301231}
                extraArgs: ['--a=b: "c" #{{ d }}', --server.address=::]
                extraEnv: [{name: A, value: true}, {name: B, value: "x\\n---\\ny"}]
                nodeSelector: {spot: false}
                podSecurityContext: {runAsUser: 1000}
                securityContext: {readOnlyRootFilesystem: false}
                extraVolumes: [{name: cache, emptyDir: {}}]
                extraVolumeMounts: [{name: cache, mountPath: /cache}]
                crds: {annotations: {example.com/team: a}}

                restarts: {maxConcurrent: 2}
                serviceMonitor: {enabled: true}
                prometheusRule: {enabled: true}
                """);
        assertThat(helm.attempt("template", CHART, "--set=replicas=1").output()).contains("replicas");

        helm.run("install", "ops", CHART, "--namespace=one", "--values=" + values);

        Json pod = podOf(kube.in("one"));
        assertThat(pod.text("containers[0].image")).isEqualTo("example.com/ops:20301231");
        assertThat(pod.list("containers[0].args"))
                .map(argument -> argument.text(""))
                .contains(
                        "--a=b: \"c\" #{{ d }}",
                        "--reckon.restarts.max-concurrent=2",
                        "--server.address=::",
                        "--reckon.crds.annotations[example.com/team]=a")
                .doesNotContain("--server.address=0.0.0.0");
        assertThat(pod.list("containers[0].env"))
                .map(variable -> variable.text("value"))
                .containsExactly("true", "x\n---\ny");
        assertThat(pod.map("securityContext"))
                .containsEntry("runAsUser", "1000")
                .containsEntry("runAsNonRoot", "true");
        assertThat(pod.text("containers[0].securityContext.readOnlyRootFilesystem"))
                .isEqualTo("false");
        assertThat(pod.list("containers[0].volumeMounts")).hasSize(2);
        assertThat(pod.map("nodeSelector")).containsEntry("spot", "false");
        assertThat(kube.in("one").list("servicemonitors")).hasSize(1);
        assertThat(kube.in("one").list("prometheusrules").get(0).toJson())
                .contains("{{ $labels.job }}", "reckon_ready{namespace=~`one`,} < 1");
    }
}
