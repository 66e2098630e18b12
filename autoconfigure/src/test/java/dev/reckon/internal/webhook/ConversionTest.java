package dev.reckon.internal.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.spec.WebhookSpec;
import dev.reckon.webhook.Converter;
import org.junit.jupiter.api.Test;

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

    private final Conversion conversion =
            new Conversion().add(WebhookSpec.of(Notes.class).get(0), new Notes());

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

    @Test
    void annotationThatWouldBreakTheConversionIsIgnored() {
        assertThat(forged("{after: {spec: {size: 1}}, before: {spec: {size: many}}}")
                        .get("spec"))
                .hasToString("{\"size\":1}");
    }
}
