package dev.reckon.sample.addon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.Program;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The packaged application under its generated RBAC, with a hub and a spoke of their own. */
class AddonIT {
    private static Program start(ControlPlane hub) throws IOException {
        return Program.startJar(
                Path.of("target", "sample-app.jar"),
                hub.serviceAccountKubeconfig("reckon-sample", "reckon-sample"),
                "--spring.profiles.active=fleet");
    }

    private static void addon(Kube in, String clusters, String value, String... more) {
        in.apply("""
            apiVersion: samples.reckon.dev/v1
            kind: Addon
            metadata: {name: dns}
            spec:
              clusters: [%s]
              manifests: |
                {apiVersion: v1, kind: ConfigMap, metadata: {name: dns}, data: {value: %s}}
                ---
                %s
            """.formatted(clusters, value, String.join("", more)));
    }

    private static void awaitValue(Kube in, String value) {
        in.await("configmaps", "dns", map -> map.text("data.value").equals(value));
    }

    private static void signal(ControlPlane plane, String signal) throws Exception {
        ProcessHandle server = ProcessHandle.current()
                .descendants()
                .filter(each -> each.info().command().orElse("").endsWith("kube-apiserver")
                        && each.info()
                                .commandLine()
                                .orElse("")
                                .contains("port=" + plane.url().getPort()))
                .findFirst()
                .orElseThrow();
        assertThat(Program.run(List.of("sh", "-c", "kill -" + signal + " " + server.pid()))
                        .succeeded())
                .isTrue();
    }

    /** Returns a Secret with a client certificate, as Cluster API writes it. */
    private static String byCertificate(ControlPlane plane, String name) throws Exception {
        String flat = Program.run(List.of(
                        plane.kubectl().toString(),
                        "--kubeconfig=" + plane.clientCertificateKubeconfig(),
                        "config",
                        "view",
                        "--raw",
                        "--flatten"))
                .output();
        return "{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}, data: {value: "
                + Base64.getEncoder().encodeToString(flat.getBytes(UTF_8)) + "}}";
    }

    @Test
    void meetsItsContractThroughAKillAFrozenSpokeARotationARenameAndADeletedNamespace() throws Exception {
        try (ControlPlane hub = ControlPlane.start();
                ControlPlane far = ControlPlane.start()) {
            for (String kind : List.of("databases", "pages", "workerpools", "addons")) {
                hub.kube()
                        .installCrds(Files.readString(
                                Path.of("../deploy/generated/crds", kind + ".samples.reckon.dev.yaml")));
            }
            hub.startControllerManager();
            hub.kube().apply("{apiVersion: v1, kind: Namespace, metadata: {name: reckon-sample}}");
            hub.kube().apply(Files.readString(Path.of("../deploy/generated/rbac/rbac.yaml")));
            Kube team = hub.kube().newNamespace();
            Kube spoke = far.kube();
            Kube near = hub.kube().newNamespace();
            spoke.apply(
                    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: hub}, roleRef: {kind: ClusterRole, name: cluster-admin},"
                            + " subjects: [{kind: ServiceAccount, name: hub, namespace: default}]}");
            String token = far.serviceAccountToken("default", "hub");
            team.apply(far.kubeconfigSecret("far", "default", token));
            team.apply(hub.kubeconfigSecret("near", near.namespace(), hub.token()));
            try (Program killed = start(hub)) {
                addon(team, "far, near", "one", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: dns}}");
                killed.awaitUrl();
                assertThat(team.awaitReady("addons", "dns").at("status.clusters"))
                        .isEqualTo(Json.parse("[{name: far, state: CONNECTED}, {name: near, state: CONNECTED}]"));
            }
            String uid = spoke.get("configmaps", "dns").uid();
            addon(team, "far, near", "two");

            try (Program operator = start(hub)) {
                operator.awaitUrl();
                spoke.awaitGone("serviceaccounts", "dns");
                team.awaitReady("addons", "dns");

                signal(far, "STOP");
                try {
                    addon(team, "far, near", "three");
                    awaitValue(near, "three");
                    team.await(
                            "addons",
                            "dns",
                            addon -> addon.condition("Ready")
                                    .text("message")
                                    .contains("The cluster far is unreachable"));
                } finally {
                    signal(far, "CONT");
                }
                awaitValue(spoke, "three");

                team.apply(far.kubeconfigSecret("far", "default", token + "-expired"));
                team.await(
                        "addons",
                        "dns",
                        addon -> addon.text("status.clusters[0].state").equals("UNAUTHORIZED"));
                team.apply(byCertificate(far, "far"));
                team.awaitReady("addons", "dns");
                spoke.patch("configmaps", "dns", "{data: {value: edited}}");
                awaitValue(spoke, "three");

                team.apply(far.kubeconfigSecret("renamed"));
                team.delete("secrets", "far");
                addon(team, "renamed, near", "four");
                team.awaitGone("secrets", "far");
                awaitValue(spoke, "four");
                assertThat(spoke.get("configmaps", "dns").uid()).isEqualTo(uid);

                hub.kube().delete("namespaces", team.namespace());
                hub.kube().withTimeout(Duration.ofMinutes(1)).awaitGone("namespaces", team.namespace());
                assertThat(spoke.find("configmaps", "dns")).isEmpty();
                assertThat(near.find("configmaps", "dns")).isEmpty();
                assertThat(operator.output()).doesNotContain(token).doesNotContain(far.token());
            }
        }
    }
}
