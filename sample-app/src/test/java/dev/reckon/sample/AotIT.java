package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample, processed ahead of time as Spring Boot's {@code process-aot} does it, and run on the JVM. */
class AotIT {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @Test
    void runsFromItsGeneratedDefinitionsAndHasHintsForKindsAndTemplates(@TempDir Path folder) throws Exception {
        Path sources = folder.resolve("sources");
        Path classes = folder.resolve("classes");
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.matches(".*(test-classes|-tests.jar)/?"))
                .collect(Collectors.joining(File.pathSeparator));
        Program processor = Program.run(List.of(
                JAVA,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                "org.springframework.boot.SpringApplicationAotProcessor",
                SampleApplication.class.getName(),
                sources.toString(),
                classes.toString(),
                classes.toString(),
                "dev.reckon",
                "sample"));
        assertThat(processor.succeeded()).as(processor.output()).isTrue();
        List<String> javac =
                new ArrayList<>(List.of("-proc:none", "-nowarn", "-cp", classPath, "-d", classes.toString()));
        filesIn(sources, ".java").forEach(file -> javac.add(file.toString()));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .isZero();
        assertThat(Files.readString(
                        filesIn(classes, "reachability-metadata.json").get(0)))
                .contains("Page$Spec", "V1Container", "dev.reckon.Pass", "ChildView", "templates\\/*");

        ControlPlane plane = ControlPlane.shared();
        for (Path crd : filesIn(Path.of("target/classes/META-INF/reckon/crds"), ".yaml")) {
            plane.kube().installCrds(Files.readString(crd));
        }
        Kube kube = plane.kube().newNamespace();
        try (Program app = Program.start(
                List.of(
                        JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-Dspring.aot.enabled=true",
                        "-cp",
                        classes + File.pathSeparator + classPath,
                        SampleApplication.class.getName(),
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--reckon.namespaces=" + kube.namespace()),
                Map.of("KUBECONFIG", plane.kubeconfig().toString()))) {
            String url = app.awaitUrl();
            kube.apply("{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: home}, spec: {html: hello}}");
            kube.awaitReady("pages", "home");

            assertThat(app.output()).contains("AOT-processed");
            assertThat(Http.text(url + "/reckon/resources")).contains("home");
            assertThat(Http.text(url + "/actuator/health/readiness")).contains("reckonReadiness", "leader");
        }
    }

    private static List<Path> filesIn(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }
}
