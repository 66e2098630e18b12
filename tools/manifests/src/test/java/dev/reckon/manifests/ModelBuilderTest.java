package dev.reckon.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.testkit.Json;
import io.kubernetes.client.common.KubernetesObject;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a user's code against the classes of a CRD, and runs it on a stored object. */
class ModelBuilderTest {
    private static final String LOG = "{type: object, properties: {name: {type: string}, level: {type: string}}}";

    @TempDir
    Path folder;

    /** Returns the spec that would be stored after some statements have changed {@code it}. */
    private Json edit(String kind, String specSchema, String storedSpec, String statements) throws Exception {
        Files.writeString(
                Files.createDirectories(folder.resolve("crds")).resolve("crd.yaml"), """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: things.example.com}
                spec:
                  group: example.com
                  names: {kind: %s, plural: things}
                  versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}]
                """.formatted(kind, specSchema));
        Path sources = folder.resolve("sources");
        ModelFiles.write(folder.resolve("crds"), "", sources, folder.resolve("classes"), Assertions::fail);
        Files.writeString(sources.resolve("User.java"), """
                import com.example.v1.*;
                import java.util.*;
                public class User { public static void edit(%s it) { %s } }
                """.formatted(kind, statements));
        try (URLClassLoader classes = Javac.compile(sources, folder.resolve("classes"))) {
            Class<? extends KubernetesObject> type =
                    classes.loadClass("com.example.v1." + kind).asSubclass(KubernetesObject.class);
            JsonObject stored = Documents.parse("{metadata: {name: a}, spec: " + storedSpec + "}");
            Draft<?> draft = new Draft<>(
                    StoredObject.of(KindId.of(type), Span.of(stored.toString().getBytes(UTF_8))), type);
            classes.loadClass("User").getMethod("edit", type).invoke(null, draft.object());
            MergePatch.apply(stored, draft.patches().resource());
            return Json.parse(stored.toString()).at("spec");
        }
    }

    @Test
    void builderLeavesOutWhatIsNotSetAndTheConstructorStays() throws Exception {
        Json spec = edit(
                "Topic",
                "{type: object, required: [name], properties: {name: {type: string}, max-size: {type: integer},"
                        + " class: {type: string}, log: " + LOG + "}}",
                "{}",
                """
                Topic.Spec.Builder builder = Topic.Spec.builder().maxSize(3L).log(new Topic.Log("a", null));
                it.spec(builder.build());
                builder.class_("too late");
                """);

        assertThat(spec).isEqualTo(Json.parse("{max-size: 3, log: {name: a}}"));
    }

    @Test
    void editKeepsTheOtherFieldsAndThoseThatTheClassLacks() throws Exception {
        Json spec = edit(
                "Topic",
                "{type: object, properties: {a: {type: string}, b: {type: string}, c: {type: string},"
                        + " logs: {type: array, items: " + LOG + "}}}",
                "{a: old, b: gone, c: kept, newer: 1, logs: [{name: p, newer: 2}, {name: q, newer: 3}]}",
                """
                var logs = it.spec().logs();
                it.spec(it.spec().toBuilder().a("new").b(null)
                        .logs(List.of(logs.get(1), logs.get(0).toBuilder().level("debug").build())).build());
                """);

        assertThat(spec).isEqualTo(Json.parse("""
                {a: new, c: kept, newer: 1, logs: [{name: q, newer: 3}, {name: p, level: debug, newer: 2}]}"""));
    }

    @Test
    void fieldsAndRecordsKeepTheNamesThatABuilderWouldTake() throws Exception {
        Json spec = edit(
                "Image",
                "{type: object, properties: {builder: " + LOG + ", suppressWarnings: " + LOG + ", log: " + LOG
                        + ", builder_: {type: string}, toBuilder: {type: string}, build: {type: string},"
                        + " equals: {x-kubernetes-int-or-string: true}, value: {type: string}, copy: {type: string},"
                        + " com: {type: string}}}",
                "{}",
                """
                Image.Builder named = Image.Builder.builder().name("a").build();
                Image.Log.Builder plain = Image.Log.builder();
                Image.Spec first = Image.Spec.builder__().builder(named).builder_("b").toBuilder("c").build("d").build();
                Image.Builder read = first.builder();
                it.spec(first.toBuilder_().equals_(1L).value(first.toBuilder()).copy(read.name()).com(first.build())
                        .log(plain.build()).build());
                """);

        assertThat(spec).isEqualTo(Json.parse("""
                {builder: {name: a}, builder_: b, toBuilder: c, build: d, equals: 1, value: c, copy: a, com: d, log: {}}"""));
    }

    @Test
    void kindMayBeCalledBuilder() throws Exception {
        assertThat(edit("Builder", LOG, "{}", "it.spec(Builder.Spec.builder().name(\"a\").build());"))
                .isEqualTo(Json.parse("{name: a}"));
    }

    @Test
    void widestRecordThatTheJvmAllowsHasABuilder() throws Exception {
        String widest = IntStream.range(0, 254)
                .mapToObj(i -> "f" + i + ": {type: integer}")
                .collect(Collectors.joining(", ", "{type: object, properties: {", "}}"));

        assertThat(edit("Topic", widest, "{f0: 1}", "it.spec(it.spec().toBuilder().f253(2L).build());"))
                .isEqualTo(Json.parse("{f0: 1, f253: 2}"));
    }

    @Test
    void descriptionOfASetterStaysText() throws Exception {
        Json spec = edit(
                "Topic",
                "{type: object, properties: {'$L\"': {type: string, enum: ['*/'], description: '*/ $T \\u002a/ {@code <b>'}}}",
                "{}",
                "it.spec(Topic.Spec.builder().l(\"a\").build());");

        assertThat(spec).isEqualTo(Json.parse("{'$L\"': a}"));
        assertThat(folder.resolve("sources/com/example/v1/Topic.java"))
                .content()
                .containsPattern("\\* &#42;/ \\$T &#92;u002a/ \\{&#64;code &#60;b&#62;\\s+\\* Its values");
    }
}
