package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/** Writes and builds a user's project with Maven, against a local repository under {@code target}. */
record NewProject(Path repository) {
    static final String VERSION = System.getProperty("project.version");
    private static final Map<String, String> MODULES = Map.of(
            "autoconfigure/core",
            "reckon-core",
            "autoconfigure/webhooks",
            "reckon-webhooks",
            "autoconfigure/plan",
            "reckon-plan",
            "autoconfigure/remote",
            "reckon-remote",
            "autoconfigure/spring",
            "reckon-spring-boot-autoconfigure",
            "dashboard",
            "reckon-dashboard",
            "starter",
            "reckon-spring-boot-starter",
            "tools/archetype",
            "reckon-archetype",
            "tools/manifests",
            "reckon-manifests",
            "tools/testkit",
            "reckon-testkit");

    /** Other groups are links into the developer's repository, which so saves the downloads and never gets Reckon. */
    static NewProject withThisBuildInstalled() throws IOException {
        Path repository = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "repository");
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("localRepository")))) {
            for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        NewProject project = new NewProject(repository);
        project.install(Path.of("..", "pom.xml"), "reckon-parent", ".pom");
        project.install(Path.of("..", "autoconfigure", "pom.xml"), "reckon-engine-parent", ".pom");
        for (var module : MODULES.entrySet()) {
            Path folder = Path.of("..", module.getKey());
            String artifact = module.getValue();
            project.install(folder.resolve("pom.xml"), artifact, ".pom");
            project.install(folder.resolve("target/" + artifact + "-" + VERSION + ".jar"), artifact, ".jar");
        }
        return project;
    }

    /** Returns the executable jar. */
    Path build(Path folder, String bootVersion, String dependency) throws IOException, InterruptedException {
        Path pom = Files.writeString(
                folder.resolve("pom.xml"),
                new ClassPathResource("new-project/pom.xml")
                        .getContentAsString(UTF_8)
                        .replace("BOOT_VERSION", bootVersion)
                        .replace("RECKON_ARTIFACT", dependency)
                        .replace("RECKON_VERSION", VERSION));
        Path sources = Files.createDirectories(folder.resolve("src/main/java/com/example"));
        for (String sample : List.of("SampleApplication", "page/Page", "page/PageOperator")) {
            String source = Files.readString(Path.of("src/main/java/dev/reckon/sample", sample + ".java"));
            Files.writeString(
                    sources.resolve(sample.replaceAll("Sample|page/", "") + ".java"),
                    source.replaceFirst("package .*;", "package com.example;")
                            .replace("SampleApplication", "Application"));
        }
        assertClean(Program.run(folder, command("--file=" + pom, "package")));
        return folder.resolve("target/pages-1.jar");
    }

    /** Returns the folder of a project for the kind Shelf. */
    Path fromArchetype(Path parent) throws IOException, InterruptedException {
        assertClean(Program.run(
                parent,
                command(
                        "org.apache.maven.plugins:maven-archetype-plugin:3.4.1:generate",
                        "-DarchetypeCatalog=internal",
                        "-DarchetypeGroupId=dev.reckon",
                        "-DarchetypeArtifactId=reckon-archetype",
                        "-DarchetypeVersion=" + VERSION,
                        "-DgroupId=com.example",
                        "-DartifactId=shelves",
                        "-Dkind=Shelf",
                        "-DapiGroup=example.com")));
        return parent.resolve("shelves");
    }

    List<String> command(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("maven.home"), "bin", "mvn")
                                        .toString(),
                                "--batch-mode",
                                "--no-transfer-progress",
                                "-Dmaven.repo.local=" + repository),
                        Stream.of(arguments))
                .toList();
    }

    static void assertClean(Program maven) {
        // The archetype plugin warns of every archetype that no public catalogue has.
        assertThat(maven.output().replaceAll(".*Archetype not found in any catalog.*\\R.*", ""))
                .contains("BUILD SUCCESS")
                .doesNotContain("[WARNING]");
    }

    private void install(Path file, String artifact, String extension) throws IOException {
        Path folder = Files.createDirectories(repository.resolve(Path.of("dev", "reckon", artifact, VERSION)));
        Files.copy(file, folder.resolve(artifact + "-" + VERSION + extension));
    }
}
