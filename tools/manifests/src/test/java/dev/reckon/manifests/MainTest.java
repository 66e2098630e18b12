package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @TempDir
    Path folder;

    /** Leaves a kind and a helper in the folder of one language, and their reconciler in that of another. */
    private String classesAsGradleLaysThemOut() throws IOException {
        Path sources = Files.createDirectories(folder.resolve("sources"));
        Files.writeString(sources.resolve("All.java"), """
                import dev.reckon.*;
                import io.kubernetes.client.openapi.models.V1Secret;
                @Kind(group = "example.com", version = "v1")
                class Shelf extends CustomResource<Shelf.Spec, Void> { record Spec(String title) {} }
                class Helper { static void keep(Pass pass) { pass.hold(V1Secret.class, "key"); } }
                @Operator(reads = V1Secret.class)
                class Shelves implements Reconciler<Shelf> {
                    public void reconcile(Shelf shelf, Pass pass) { Helper.keep(pass); }
                }
                """);
        Path java = folder.resolve("classes/java/main");
        Javac.compile(sources, java).close();
        Path kotlin = Files.createDirectories(folder.resolve("classes/kotlin/main"));
        Files.move(java.resolve("Shelves.class"), kotlin.resolve("Shelves.class"));
        return java + File.pathSeparator + folder.resolve("classes/groovy/main") + File.pathSeparator + kotlin;
    }

    private void generate(String classes, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "generate",
                "--name=shelves",
                "--version=1.2",
                "--classes=" + classes,
                "--resourceDirectory=" + folder.resolve("resources"),
                "--outputDirectory=" + folder.resolve("out")));
        arguments.addAll(List.of(more));
        Main.run(arguments, Assertions::fail);
    }

    @Test
    void classesOfSeveralLanguagesAreOneModule() throws IOException {
        generate(classesAsGradleLaysThemOut());

        assertThat(folder.resolve("resources/META-INF/reckon/crds/shelfs.example.com.yaml"))
                .exists();
        assertThat(CrdFiles.objectsIn(folder.resolve("out/rbac/rbac.yaml")))
                .filteredOn(object -> object.get("kind").getAsString().equals("ClusterRole"))
                .flatMap(role -> role.getAsJsonArray("rules").asList())
                .map(Object::toString)
                .as("the right that the helper's hold needs")
                .anyMatch(rule -> rule.contains("secrets") && rule.contains("patch"));
    }

    @Test
    void settingsAreThoseOfTheMavenPlugin() throws IOException {
        String classes = classesAsGradleLaysThemOut();
        generate(classes, "--namespace=ops", "--image=example.com/shelves", "--watchedNamespaces=east,west");

        assertThat(folder.resolve("out/operator/deployment.yaml"))
                .content()
                .contains("namespace: \"ops\"", "example.com/shelves:1.2");
        assertThat(folder.resolve("out/rbac-namespaced/rbac.yaml"))
                .content()
                .contains("namespace: east", "namespace: west");

        Path released = Files.createDirectories(folder.resolve("released"));
        Files.writeString(
                released.resolve("crd.yaml"),
                Files.readString(folder.resolve("out/crds/shelfs.example.com.yaml"))
                        .replace("title", "label"));
        assertThatThrownBy(() -> generate(classes, "--released=" + released)).hasMessageContaining("spec.label");
        generate(classes, "--released=" + released, "--acceptedBreaks=spec.label");
    }

    @ParameterizedTest
    @CsvSource({
        "--name=a,Give models or generate",
        "models --crdDirectory=a,Add --outputDirectory=",
        "models --crdDirectroy=a,'crdDirectory, outputDirectory, packagePrefix'",
        "generate --name a,Write --name=value",
        "generate --classes=a --storageMigration=yes,true or false"
    })
    void mistakeInTheArgumentsComesWithItsCure(String arguments, String cure) {
        assertThatThrownBy(() -> Main.run(List.of(arguments.split(" ")), Assertions::fail))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining(cure);
    }
}
