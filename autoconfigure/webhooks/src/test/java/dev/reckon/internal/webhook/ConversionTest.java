package dev.reckon.internal.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.webhook.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionTest {
    @Kind(group = "test", version = "v1", name = "Note")
    static final class V1 extends CustomResource<V1.Spec, Void> {
        record Spec(int size) {}
    }

    @Kind(group = "test", version = "v2", name = "Note")
    static final class V2 extends CustomResource<V2.Spec, Void> {
        record Spec(int size, String text) {}
    }

    static final class Notes implements Converter<V1, V2> {
        @Override
        public V2 toHub(V1 object) {
            V2 hub = new V2();
            hub.spec(new V2.Spec(object.spec().size(), null));
            return hub;
        }

        @Override
        public V1 fromHub(V2 object) {
            V1 spoke = new V1();
            spoke.spec(new V1.Spec(object.spec().size()));
            return spoke;
        }
    }

    private final Conversion conversion = new Conversion(() -> VersionSchemas.UNKNOWN)
            .add(WebhookSpec.of(Notes.class).get(0), new Notes());

    /** Returns what the hub's version makes of an object whose author has written its annotation. */
    private JsonObject forged(String remainder) {
        JsonObject object = Documents.parse(
                "{apiVersion: test/v1, kind: Note, metadata: {name: a}, spec: {size: 1}, status: {observedGeneration: 1}}");
        Trees.ensure(object, "metadata", "annotations")
                .addProperty(
                        Marks.CONVERSION,
                        Trees.holding("test/v2", Documents.parse(remainder)).toString());
        return conversion.convert(object, "test/v2");
    }

    @Test
    void annotationReachesNeitherTheIdentityNorWhatReckonKeepsInTheStatus() {
        JsonObject converted = forged("""
                {after: {kind: Note, apiVersion: test/v2, spec: {}, status: {observedGeneration: 1}},
                 before: {kind: Other, apiVersion: test/v9, spec: {text: kept}, status: {observedGeneration: 9, reckonRecords: {a: b}}}}
                """);

        assertThat(Trees.text(converted, "apiVersion") + " " + Trees.text(converted, "kind"))
                .isEqualTo("test/v2 Note");
        assertThat(converted.get("status")).hasToString("{\"observedGeneration\":1}");
        assertThat(Trees.text(converted, "spec", "text")).isEqualTo("kept");
    }

    private static JsonObject whole(String version, String spec) {
        return Documents.parse(
                "{apiVersion: test/" + version + ", kind: Note, metadata: {name: a}, spec: " + spec + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{size: many, both: a}", "{size: 1, both: a, only: %s}"})
    void storedObjectThatCannotBeConvertedStopsNoListAndCannotBeWrittenBack(String spec) {
        Conversion stored = new Conversion(() -> new VersionSchemas(Documents.parse("""
            {spec: {group: test, versions: [{name: v2, schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {type: integer}}}}}}}]},
             status: {storedVersions: [v1]}}
            """)))
                .add(WebhookSpec.of(Notes.class).get(0), new Notes());
        String text = spec.replace("%s", "x".repeat(300_000));

        JsonObject read = stored.forServer(whole("v1", text), "test/v2");

        assertThat(Trees.text(read, "spec", "both") + Trees.text(read, "spec", "size"))
                .isIn("a", "a1");
        assertThat(Trees.text(read, "metadata", "annotations", Marks.CONVERSION))
                .isEqualTo("{\"unconverted\":\"test/v1\"}");
        assertThatThrownBy(() -> stored.forServer(read, "test/v1")).hasMessageContaining("would lose");
        assertThatThrownBy(() -> stored.forServer(whole("v2", text), "test/v1")).isInstanceOf(TerminalException.class);
    }

    @Test
    void annotationThatWouldBreakTheConversionIsIgnored() {
        assertThat(forged("{after: {spec: {size: 1}}, before: {spec: {size: many}}}")
                        .get("spec"))
                .hasToString("{\"size\":1}");
    }
}
