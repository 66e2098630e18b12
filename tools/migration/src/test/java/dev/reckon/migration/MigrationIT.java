package dev.reckon.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testing.Plan;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.KubeException;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole move from Java Operator SDK, and the way back as the manual gives it. */
class MigrationIT {
    private static final List<String> SHOPS = List.of("a", "b", "c", "d");

    private final ControlPlane plane = ControlPlane.shared();
    private final Kube kube = plane.kube();

    @EnableAutoConfiguration
    static class Defaults {}

    private ConfigurableApplicationContext start(Class<? extends Port> port) {
        return SpringApplication.run(new Class<?>[] {Defaults.class, port}, new String[] {
            "--reckon.kubeconfig=" + plane.kubeconfig(), "--spring.profiles.active=" + port.getSimpleName()
        });
    }

    /** Returns what must stay as it is: the identity of each child, the Pod templates and the passwords. */
    private List<String> untouchables(List<String> shops) {
        return Stream.of("secrets", "deployments")
                .flatMap(resource -> shops.stream().map(name -> kube.get(resource, name)))
                .map(child -> child.uid()
                        + child.text("spec.template")
                        + child.text("data").hashCode())
                .toList();
    }

    private void awaitSettings(String name, String... keys) {
        kube.await(
                "deployments",
                name,
                found -> found.list("spec.template.spec.containers[0].env").stream()
                        .map(each -> each.text("name"))
                        .toList()
                        .equals(List.of(keys)));
    }

    private void nudge(String name) {
        try {
            kube.patch("shops", name, "{metadata: {annotations: {nudge: n" + System.nanoTime() + "}}}");
        } catch (KubeException gone) {
            assertThat(kube.find("shops", name)).isEmpty();
        }
    }

    @Test
    @SuppressWarnings("try")
    void operatorMovesToReckonAndBackWithNoRestartAndNoNewPassword(@TempDir Path home) throws Exception {
        kube.installCrds(Files.readString(Path.of("src/test/resources/shops.yaml")));
        try (WorkloadSimulator ignored = new WorkloadSimulator(kube).automatic()) {
            try (AutoCloseable old = new OldOperator().start(plane.kubeconfig())) {
                for (String name : List.of("a", "b", "c", "d", "doomed")) {
                    kube.create("{apiVersion: example.com/v1, kind: Shop, metadata: {name: " + name
                            + "}, spec: {settings: {A: one, B: two, C: three}}}");
                    kube.await("shops", name, shop -> shop.has("status"));
                }
            }
            List<String> before = untouchables(SHOPS);
            assertThat(kube.get("secrets", "a").has("metadata.ownerReferences[0].controller"))
                    .isFalse();

            String plan = Plan.of(plane.kubeconfig(), "default", new Port.First())
                    .assertNoRestarts()
                    .assertNoDeletions()
                    .toString();
            System.out.println(plan);
            assertThat(plan)
                    .contains(
                            "5 ConfigMaps, 5 Deployments, 5 Secrets", "\"old-shop\" shares the fields of a Deployment");
            assertThat(plan.lines()).hasSizeLessThan(16);
            Plan.of(plane.kubeconfig(), "default", new Port.Second())
                    .assertNoRestarts()
                    .assertNoDeletions();

            kube.delete("shops", "doomed");
            try (ConfigurableApplicationContext first = start(Port.First.class)) {
                SHOPS.forEach(name -> assertThat(kube.awaitReady("shops", name).text("metadata.finalizers"))
                        .isEqualTo("[\"reckon.dev/shop\"]"));
                kube.awaitGone("shops", "doomed");
                assertThat(first.getBean(Port.class).cleanedUp).containsExactly("doomed");
                assertThat(untouchables(SHOPS)).isEqualTo(before);

                kube.patch("shops", "a", "{spec: {settings: {C: null}}}");
                kube.awaitReady("shops", "a");
                awaitSettings("a", "A", "B", "C");
            }

            assertThat(Plan.of(plane.kubeconfig(), "default", new Port.Second()).toString())
                    .contains("1 to restart", "env[C]");
            try (ConfigurableApplicationContext second = start(Port.Second.class)) {
                awaitSettings("a", "A", "B");
                kube.patch("shops", "b", "{spec: {settings: {C: null}}}");
                awaitSettings("b", "A", "B");
                kube.await("configmaps", "b", config -> !config.has("data.C"));
                SHOPS.forEach(name ->
                        kube.await("deployments", name, found -> !found.toJson().contains("old-shop")));
            }

            List<String> unedited = List.of("a", "b", "d");
            before = untouchables(unedited);
            goBackAsTheManualSays(home);
            // Before its start, as the SDK can miss an edit that races with its own first write of the status.
            kube.patch("shops", "c", "{spec: {settings: {C: null}}}");
            OldOperator again = new OldOperator();
            try (AutoCloseable old = again.start(plane.kubeconfig())) {
                SHOPS.forEach(name ->
                        kube.await("deployments", name, found -> !found.toJson().contains("reckon.dev/")));
                assertThat(untouchables(unedited)).isEqualTo(before);
                awaitSettings("c", "A", "B");
                kube.delete("shops", "d");
                // The SDK can miss a deletion in the same way, and finds it at the next event.
                kube.awaitList("shops", shops -> {
                    shops.stream().filter(shop -> shop.name().equals("d")).forEach(shop -> nudge(shop.name()));
                    return kube.find("shops", "d").isEmpty();
                });
                assertThat(again.cleanedUp).containsOnly("d");
            }
        }
    }

    private void goBackAsTheManualSays(Path home) throws IOException, InterruptedException {
        String manual = Files.readString(Path.of("../../docs/migrating.md"));
        String script = manual.substring(manual.indexOf("## Going back")).split("```(sh)?", -1)[1];
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script).redirectErrorStream(true);
        shell.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "KUBECONFIG",
                        plane.kubeconfig().toString(),
                        "PATH",
                        plane.kubectl().getParent() + File.pathSeparator + System.getenv("PATH")));
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
