package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A project from the archetype, outside the checkout: its tests and its local run. */
class ArchetypeIT {
    @Test
    void newProjectPassesItsTestsAndRunsLocally(@TempDir Path folder) throws Exception {
        NewProject maven = NewProject.withThisBuildInstalled();
        Path project = maven.fromArchetype(folder);
        Files.copy(Path.of("src/main/crds/routes.yaml"), project.resolve("src/main/crds/routes.yaml"));
        // As Notepad may save it, and with no last line break.
        Path example = project.resolve("example.yaml");
        Files.writeString(example, Files.readString(example).strip().replace("\n", "\r\n"), UTF_16);

        Program build = Program.run(project, maven.command("verify", "-DargLine=-XX:TieredStopAtLevel=1"));

        NewProject.assertClean(build);
        assertThat(build.output()).contains("ShelfOperatorTest", "ShelfOperatorIT", "ShelfExplorationIT");
        assertThat(project.resolve("target/classes/dev/reckon/samples/v1/Route.class"))
                .exists();
        assertThat(project.resolve(".gitignore")).exists();
        try (Program local = Program.start(
                project,
                maven.command("spring-boot:test-run", "-Dspring-boot.run.arguments=--server.port=0"),
                Map.of())) {
            String dashboard = local.awaitOutput("Dashboard: +(\\S+)").group(1);
            assertThat(Path.of(local.awaitOutput("Kubeconfig: (\\S+)").group(1)))
                    .exists();
            assertThat(Http.text(dashboard)).contains("Shelf");
        }
    }
}
