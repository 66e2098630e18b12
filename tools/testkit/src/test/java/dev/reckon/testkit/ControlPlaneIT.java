package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlPlaneIT {
    @Test
    void eachKubeconfigIsWhoItSaysItIs() throws IOException {
        ControlPlane plane = ControlPlane.shared();

        assertThat(whoAmI(plane, plane.kubeconfig())).isEqualTo("admin");
        assertThat(whoAmI(plane, plane.clientCertificateKubeconfig())).isEqualTo("admin-by-certificate");
        assertThat(whoAmI(plane, plane.serviceAccountKubeconfig("default", "robot")))
                .isEqualTo("system:serviceaccount:default:robot");
        try (FaultProxy proxy = FaultProxy.start(plane).forwardAs("default", "other")) {
            assertThat(whoAmI(plane, proxy.kubeconfig())).isEqualTo("system:serviceaccount:default:other");
        }
    }

    @Test
    void sharedPlaneSurvivesItsUsers() {
        ControlPlane plane = ControlPlane.shared();
        plane.close();

        assertThatThrownBy(plane::killApiServer).hasMessageContaining("ControlPlane.start()");
        assertThatThrownBy(plane::startControllerManager).hasMessageContaining("ControlPlane.start()");
        assertThat(ControlPlane.shared()).isSameAs(plane);
        assertThat(plane.kube().find("namespaces", "default")).isPresent();
    }

    @Test
    void olderVersionKeepsItsDataAcrossACrashAndLeavesNothingWhenClosed() {
        assumeTrue(System.getenv("KUBEBUILDER_ASSETS") == null, "KUBEBUILDER_ASSETS fixes the version");
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        List<ProcessHandle> started;
        Path folder;
        try (ControlPlane plane = ControlPlane.builder().version("1.29.4").start();
                WorkloadSimulator simulator = new WorkloadSimulator(plane.kube()).automatic()) {
            assertThat(plane.version()).isEqualTo("1.29.4");
            WorkloadSimulatorIT.assertEveryKindBecomesReady(plane.kube().newNamespace());
            String uid = plane.kube().create(FaultProxyIT.configMap("a")).uid();

            plane.killApiServer();
            assertThatThrownBy(() -> plane.kube().get("configmaps", "a")).isInstanceOf(UncheckedIOException.class);
            plane.startApiServer();

            assertThat(plane.kube().get("configmaps", "a").uid()).isEqualTo(uid);
            plane.kube().create(WorkloadSimulatorIT.CLAIM);
            plane.kube()
                    .await(
                            "persistentvolumeclaims",
                            "w",
                            it -> it.text("status.phase").equals("Bound"));
            started = ProcessHandle.current()
                    .children()
                    .filter(child -> !before.contains(child))
                    .toList();
            folder = plane.kubeconfig().getParent();
        }
        assertThat(started).hasSizeGreaterThanOrEqualTo(2).noneMatch(ProcessHandle::isAlive);
        assertThat(folder).doesNotExist();
    }

    @Test
    void controllerManagerCarriesOutThePropagationPolicy() {
        assumeTrue(
                ControlPlane.shared().canStartControllerManager() || System.getenv("CI") != null,
                "the envtest archives have none");
        try (ControlPlane plane = ControlPlane.builder().controllerManager().start()) {
            Kube kube = plane.kube();
            for (Kube.Propagation policy : Kube.Propagation.values()) {
                Json owner = kube.create(FaultProxyIT.configMap("owner"));
                String child = kube.create("""
                        apiVersion: v1
                        kind: ConfigMap
                        metadata:
                          generateName: child-
                          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: %s}]
                        """.formatted(owner.uid())).name();
                if (policy == Kube.Propagation.ORPHAN) {
                    awaitCollectorHasSeenAll(kube);
                }
                kube.delete("configmaps", "owner", policy);
                kube.awaitGone("configmaps", "owner");
                if (policy == Kube.Propagation.ORPHAN) {
                    assertThat(kube.get("configmaps", child).has("metadata.ownerReferences"))
                            .isFalse();
                } else {
                    kube.awaitGone("configmaps", child);
                }
            }
        }
    }

    @Test
    void serverThatCannotStartSaysWhyAndLeavesNothing() {
        List<ProcessHandle> before = ProcessHandle.current().children().toList();

        assertThatThrownBy(() ->
                        ControlPlane.builder().apiServerFlags("--no-such-flag").start())
                .hasMessageContainingAll("kube-apiserver exited", "no-such-flag");
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @DisabledOnOs(OS.WINDOWS)
    void nothingOutlivesTheJvm(boolean killNine) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process jvm = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Idler.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            Path folder = Path.of(jvm.inputReader(UTF_8).readLine());
            List<ProcessHandle> children = jvm.children().toList();
            assertThat(children).hasSize(3);
            assertThat(folder).exists();

            // Through the handle, which leaves the pipes open: the signal alone must do it.
            assertThat(
                            killNine
                                    ? jvm.toHandle().destroyForcibly()
                                    : jvm.toHandle().destroy())
                    .isTrue();
            // An orphan that nobody has reaped yet counts as alive, but has no command.
            await().until(() -> !Files.exists(folder)
                    && children.stream()
                            .allMatch(child -> child.info().command().isEmpty()));
        } finally {
            jvm.destroyForcibly();
        }
    }

    /** It reads one resource's events in order, so once it has collected a newer object it knows the older ones. */
    private static void awaitCollectorHasSeenAll(Kube kube) {
        kube.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: marker,"
                + " ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]}}");
        kube.awaitGone("configmaps", "marker");
    }

    private static String whoAmI(ControlPlane plane, Path kubeconfig) throws IOException {
        Process kubectl = new ProcessBuilder(
                        plane.kubectl().toString(),
                        "--kubeconfig=" + kubeconfig,
                        "--cache-dir=" + kubeconfig.resolveSibling("kubectl"),
                        "auth",
                        "whoami",
                        "--output=jsonpath={.status.userInfo.username}")
                .redirectErrorStream(true)
                .start();
        return new String(kubectl.getInputStream().readAllBytes(), UTF_8);
    }

    static final class Idler {
        public static void main(String[] args) throws IOException {
            System.out.println(ControlPlane.start().kubeconfig().getParent());
            System.in.readAllBytes();
        }
    }
}
