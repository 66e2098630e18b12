package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import java.io.IOException;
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
    void runtimeUsesItsCacheTakesPropertiesAndStartsWithoutIt(@TempDir Path folder) throws Exception {
        NewProject maven = NewProject.withThisBuildInstalled();
        Path project = maven.fromArchetype(folder);
        try (Program build = Program.start(
                project,
                maven.command("-Pimage", "-DskipTests", "-Dimage.goal=buildTar", "-Djib.from.image=scratch", "package"),
                Map.of("JAVA_HOME", System.getProperty("runtime.jdk")))) {
            build.awaitOutput("BUILD SUCCESS");
            assertThat(build.output()).doesNotContain("training run");
        }
        assertThat(project.resolve("target/jib-image.tar")).exists();
        Path runtime = project.resolve("target/runtime");

        try (ControlPlane plane = ControlPlane.start()) {
            Kube kube = plane.kube();
            kube.installCrds(Files.readString(project.resolve("target/manifests/crds/shelfs.example.com.yaml")));
            kube.apply(Files.readString(project.resolve("example.yaml")));
            // With this flag, a JVM that cannot use the cache does not start.
            try (Program operator = start(runtime, plane, "-XX:AOTMode=on", "--reckon.leader-election.enabled=true")) {
                operator.awaitOutput("Started OperatorApplication");
                kube.awaitReady("Shelf", "first");
                assertThat(kube.list("leases")).hasSize(1);
            }

            Files.setLastModifiedTime(runtime.resolve("app.jar"), FileTime.from(Instant.now()));
            try (Program plan = start(runtime, plane, "", "--reckon.plan.enabled=true")) {
                plan.awaitOutput("No changes");
                assertThat(plan.process().waitFor()).isZero();
                assertThat(plan.output()).contains("AOT cache");
            }
        }
    }

    private static Program start(Path runtime, ControlPlane plane, String flags, String argument) throws IOException {
        return Program.start(
                List.of(runtime.resolve("run").toString(), "--server.address=127.0.0.1", "--server.port=0", argument),
                Map.of("KUBECONFIG", plane.kubeconfig().toString(), "JAVA_OPTS", flags));
    }
}
