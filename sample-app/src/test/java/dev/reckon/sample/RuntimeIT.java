package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The image of a project from the archetype, and the runtime in it. The property names the home of a JDK 25. */
@EnabledIfSystemProperty(named = "runtime.jdk", matches = ".+")
class RuntimeIT {
    @Test
    void imageFromALargeMachineRunsAsTheChartsPodAndStartsWithoutItsCache(@TempDir Path folder) throws Exception {
        Image.assumeItCanRun();
        String jdk = System.getProperty("runtime.jdk");
        NewProject maven = NewProject.withThisBuildInstalled();
        Path project = maven.fromArchetype(folder);
        Path base = Image.base(Path.of(jdk), folder.resolve("base"));
        try (Program build = Program.start(
                project,
                maven.command(
                        "-Pimage",
                        "-DskipTests",
                        "-Dimage.goal=buildTar",
                        "-Djib.from.image=tar://" + base,
                        "-Djib.baseImageCache=" + folder.resolve("jib"),
                        "package"),
                Map.of("JAVA_HOME", jdk, "JAVA_TOOL_OPTIONS", "-XX:MaxRAM=64g"))) {
            build.process().waitFor();
            assertThat(build.output()).contains("BUILD SUCCESS").doesNotContain("training run");
        }
        Image image = Image.unpack(project.resolve("target/jib-image.tar"), folder.resolve("image"));

        try (ControlPlane plane = ControlPlane.start()) {
            Kube kube = plane.kube();
            new Helm(plane, folder)
                    .run(
                            "install",
                            "any",
                            project.resolve("target/manifests/chart").toString());
            Json pod = kube.get("deployments", "any-shelves").at("spec.template.spec");
            // With AOTMode, a JVM that cannot use the cache does not start.
            try (Program operator = image.start(pod, plane, "-XX:AOTMode=on -XX:MaxRAM=384m")) {
                String url = operator.awaitUrl();
                kube.apply(Files.readString(project.resolve("example.yaml")));
                kube.awaitReady("Shelf", "first");
                assertThat(kube.get("leases", "any-shelves").text("spec.holderIdentity"))
                        .startsWith("operator-0");
                for (String probe : List.of("startup", "liveness", "readiness")) {
                    String path = pod.text("containers[0]." + probe + "Probe.httpGet.path");
                    await().until(() -> Http.json(url + path).text("status").equals("UP"));
                }

                operator.process().children().forEach(ProcessHandle::destroy);

                assertThat(operator.process().waitFor()).isEqualTo(128 + 15);
                assertThat(operator.output()).doesNotContain("WARN", "ERROR", "warning");
                assertThat(kube.get("leases", "any-shelves").text("spec.holderIdentity"))
                        .isEmpty();
            }

            Path runtime = project.resolve("target/runtime");
            Files.setLastModifiedTime(runtime.resolve("app.jar"), FileTime.from(Instant.now()));
            try (Program plan = Program.start(
                    List.of(
                            runtime.resolve("run").toString(),
                            "--server.address=127.0.0.1",
                            "--server.port=0",
                            "--reckon.plan.enabled=true"),
                    Map.of("KUBECONFIG", plane.kubeconfig().toString()))) {
                plan.awaitOutput("No changes");
                assertThat(plan.process().waitFor()).isZero();
                assertThat(plan.output()).contains("AOT cache");
            }
        }
    }
}
