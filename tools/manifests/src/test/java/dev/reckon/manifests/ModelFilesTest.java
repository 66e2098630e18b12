package dev.reckon.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Resources;
import dev.reckon.internal.model.KindId;
import dev.reckon.testkit.Json;
import io.kubernetes.client.common.KubernetesObject;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFilesTest {
    private static final String AWKWARD = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: lists.3d-print.default.io}
            spec:
              group: 3d-print.default.io
              scope: Cluster
              names: {kind: List, plural: lists}
              versions:
              - {name: v0, served: false}
              - {name: v1beta1, served: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
              - name: v1
                served: true
                schema:
                  openAPIV3Schema:
                    description: 'Ends */ here, \\u000a at C:\\users, for $5 <b> @deprecated é'
                    type: object
                    properties:
                      name: {type: string}
                      conditions: {type: object, properties: {a: {type: string}}}
                      status: {type: object, properties: {conditions: {type: array, items: {type: object, properties: {type: {type: string}}}}}}
                      spec:
                        type: object
                        required: [class]
                        properties:
                          class: {type: string, enum: [a, b], description: Which one.}
                          max-size: {type: integer}
                          maxSize: {type: integer, format: int32}
                          MaxSize: {type: number}
                          $ref: {type: string, format: date-time}
                          "2fa": {type: boolean}
                          _: {type: string}
                          wait: {x-kubernetes-int-or-string: true}
                          port: {x-kubernetes-int-or-string: true}
                          open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
                          any: {x-kubernetes-preserve-unknown-fields: true}
                          string: {type: object, properties: {list: {type: object, properties: {string: {type: string}}}}}
                          spec: {type: object, properties: {spec: {type: object, properties: {a: {type: string}}}}}
                          byZone: {type: object, additionalProperties: {type: array, items: {type: object, properties: {a: {type: string}}}}}
            """;

    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    private void generate(byte[] crds) throws IOException {
        Files.write(Files.createDirectories(folder.resolve("crds")).resolve("all.yaml"), crds);
        ModelFiles.write(
                folder.resolve("crds"), "", folder.resolve("sources"), folder.resolve("classes"), warnings::add);
    }

    @Test
    void objectPassesThroughTheClassOfAnAwkwardCrdUnchanged() throws Exception {
        generate(AWKWARD.getBytes(UTF_8));
        try (URLClassLoader classes = Javac.compile(folder.resolve("sources"), folder.resolve("classes"))) {
            for (String version : List.of("v1", "v1beta1")) {
                Class<? extends KubernetesObject> type = classes.loadClass("io._default._3d_print." + version + ".List")
                        .asSubclass(KubernetesObject.class);
                Json object = Json.parse("""
                        {apiVersion: 3d-print.default.io/%s, kind: List, metadata: {name: a}, name: top, conditions: {a: b},
                         status: {conditions: [{type: Ready}]},
                         spec: {class: added-later, max-size: 9007199254740993, maxSize: 0, MaxSize: 0.5, 2fa: false, _: '',
                                $ref: '2030-01-01T00:00:00.10+02:00', wait: 4294967296, port: '80',
                                open: {a: b, more: [null, {}]}, any: [1, x], string: {list: {string: s}}, spec: {spec: {}},
                                byZone: {west: [{a: b}], east: []}}}""".formatted(version));

                assertThat(Json.parse(Resources.toJson(Resources.fromJson(object.toJson(), type))))
                        .isEqualTo(object);
                assertThat(KindId.info(type).resource()).isEqualTo("lists.3d-print.default.io");
                assertThat(KindId.info(type).namespaced()).isFalse();
            }
            assertThat(Declarations.scan(List.of(folder.resolve("classes")), classes)
                            .resources())
                    .isEmpty();
        }
        assertThat(folder.resolve("sources/io/_default/_3d_print/v1/List.java"))
                .content()
                .contains("public record Spec(", "@param class_ Which one.", "Integer maxSize");
    }

    @Test
    void fileAsWindowsSavesItGivesTheSameClassesAndThoseOfARemovedCrdGo() throws IOException {
        Path source = folder.resolve("sources/io/_default/_3d_print/v1/List.java");
        generate(AWKWARD.getBytes(UTF_8));
        String clean = Files.readString(source);

        generate(("---\n{apiVersion: v1, kind: Namespace}\n---\n" + AWKWARD)
                .replace("\n", "\r\n")
                .getBytes(StandardCharsets.UTF_16));
        assertThat(source).content().isEqualTo(clean);

        generate("{apiVersion: v1, kind: Namespace}".getBytes(UTF_8));
        assertThat(source).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "404: Not Found", "<html><body>Not Found</body></html>"})
    void failedDownloadFailsTheBuild(String text) {
        assertThatThrownBy(() -> generate(text.getBytes(UTF_8)))
                .isInstanceOf(ManifestException.class)
                .hasMessageContainingAll("all.yaml", "holds no Kubernetes object");
    }

    @Test
    void otherEncodingIsNamedAsTheCause() {
        assertThatThrownBy(() -> generate(AWKWARD.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContainingAll("all.yaml", "Save it as UTF-8");
    }

    @Test
    void eachFileThatGivesNoCrdDrawsAWarningUnlessItBelongsBesideThem() throws IOException {
        Path crds = Files.createDirectories(folder.resolve("crds"));
        Files.writeString(crds.resolve("saved.yaml.txt"), AWKWARD);
        Files.writeString(crds.resolve("status.json"), "{apiVersion: v1, kind: Status, code: 404}");
        for (String companion : List.of("README.md", ".gitkeep", "kustomization.yaml")) {
            Files.writeString(crds.resolve(companion), "resources: []");
        }

        generate(AWKWARD.getBytes(UTF_8));

        assertThat(warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("saved.yaml.txt", "Rename it"),
                        warning -> assertThat(warning).contains("status.json", "no CRD", "Status"));
    }

    @ParameterizedTest
    @CsvSource({
        "CustomResourceDefinition,customresourcedefinition",
        "CustomResourceDefinition,CRD",
        "apiextensions.k8s.io,apiextension.k8s.io"
    })
    void misspeltCrdFailsTheBuild(String right, String wrong) {
        assertThatThrownBy(() -> generate(AWKWARD.replace(right, wrong).getBytes(UTF_8)))
                .hasMessageContainingAll("all.yaml", "CustomResourceDefinition", "apiextensions.k8s.io/v1");
    }

    @Test
    void fileThatIsNoCrdIsNamed() {
        assertThatThrownBy(() -> generate("{{- if .Values.crds }}\na: b\n".getBytes(UTF_8)))
                .hasMessageContainingAll("all.yaml", "render it first");
        assertThatThrownBy(() ->
                        generate(AWKWARD.replace("k8s.io/v1", "k8s.io/v1beta1").getBytes(UTF_8)))
                .hasMessageContaining("apiextensions.k8s.io/v1");
    }
}
