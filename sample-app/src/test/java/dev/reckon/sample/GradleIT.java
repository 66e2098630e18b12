package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringBootVersion;
import org.springframework.util.FileSystemUtils;

/** The archetype's project with a Gradle build in place of its POM. */
class GradleIT {
    // As Maven prints a repository: id (url, layout, releases, blocked).
    private static final Pattern REPOSITORY = Pattern.compile("\\((\\S+), \\w+, releases(?![^)]*blocked)");

    @Test
    void oneBuildGivesTheModelsTheCrdsAndTheChartAndPassesAllThreeTests(@TempDir Path folder) throws Exception {
        // Its one dependency is a JDK, and it gets the test's.
        String gradle = Installed.program("gradle", "gradle", "--no-deps");
        NewProject maven = NewProject.withThisBuildInstalled();
        Path project = maven.fromArchetype(folder);
        Files.delete(project.resolve("pom.xml"));
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/gradle-project"), project);
        Files.copy(Path.of("src/main/crds/routes.yaml"), project.resolve("src/main/crds/routes.yaml"));
        // One edit shows that the exploration finds what it needs.
        Path exploration = project.resolve("src/test/java/com/example/ShelfExplorationIT.java");
        Files.writeString(exploration, Files.readString(exploration).replace(".run()", ".budget(1).run()"));

        build(gradle, project, maven.repository());

        for (String test : List.of("ShelfOperatorTest", "ShelfOperatorIT", "ShelfExplorationIT")) {
            assertThat(project.resolve("build/test-results/test/TEST-com.example." + test + ".xml"))
                    .content()
                    .contains("tests=\"1\" skipped=\"0\" failures=\"0\" errors=\"0\"");
        }
        assertThat(project.resolve("build/manifests/crds/shelfs.example.com.yaml"))
                .exists();
        assertThat(project.resolve("build/manifests/chart/Chart.yaml"))
                .content()
                .contains("shelves", "1.0.0");
        try (ZipFile jar =
                new ZipFile(project.resolve("build/libs/shelves-1.0.0.jar").toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .contains(
                            "BOOT-INF/classes/dev/reckon/samples/v1/Route.class",
                            "META-INF/reckon/crds-external/routes.samples.reckon.dev.yaml",
                            "META-INF/reckon/crds/shelfs.example.com.yaml",
                            "META-INF/reckon/install/crds.yaml")
                    .as("what the official client has as optional")
                    .noneMatch(name -> name.matches("BOOT-INF/lib/(aws|google-auth|simpleclient_httpserver).*"));
        }
    }

    private static void build(String gradle, Path project, Path localRepository)
            throws IOException, InterruptedException {
        String repositories = REPOSITORY
                .matcher(System.getProperty("maven.repositories"))
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.joining(" "));
        assertThat(repositories).as("the repositories that Maven uses").isNotEmpty();
        List<String> command = List.of(
                gradle,
                "build",
                "--no-daemon",
                "--configuration-cache",
                "--warning-mode=fail",
                "-Dmaven.repo.local=" + localRepository,
                "-PmavenRepositories=" + repositories,
                "-PbootVersion=" + SpringBootVersion.getVersion(),
                "-PreckonVersion=" + NewProject.VERSION);
        Map<String, String> environment = Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "GRADLE_USER_HOME", project.resolveSibling("gradle-home").toString(),
                // For each of the build's JVMs, which all end too soon to gain from the optimising compiler.
                "JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        try (Program build = Program.start(project, command, environment)) {
            build.process().waitFor(10, TimeUnit.MINUTES);
            assertThat(build.output()).contains("BUILD SUCCESSFUL").doesNotContainPattern("(?m)^(warning:|SLF4J)");
        }
    }
}
