package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObjects;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1EmptyDirVolumeSource;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1NetworkPolicy;
import io.kubernetes.client.openapi.models.V1NetworkPolicyIngressRule;
import io.kubernetes.client.openapi.models.V1NetworkPolicySpec;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1Volume;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodecTest {
    record Spec(
            long big, Map<String, Object> free, List<String> items, OffsetDateTime at, Quantity size, Duration every) {}

    @Kind(group = "example.com", version = "v1")
    static final class Thing extends CustomResource<Spec, Void> {}

    private static Thing thing(String spec) {
        return StoredObjects.of(
                        Thing.class, "{metadata: {name: a}, spec: " + spec + ", status: {conditions: [{type: Ready}]}}")
                .as(Thing.class);
    }

    @Test
    void unsetCollectionsAreLeftOutAndMeaningfulEmptiesStay() {
        V1Pod pod = new V1Pod()
                .spec(new V1PodSpec().addVolumesItem(new V1Volume().name("v").emptyDir(new V1EmptyDirVolumeSource())));
        V1NetworkPolicy policy = new V1NetworkPolicy()
                .spec(new V1NetworkPolicySpec()
                        .podSelector(new V1LabelSelector())
                        .addIngressItem(new V1NetworkPolicyIngressRule()));

        assertThat(Codec.encode(pod)).isEqualTo(Documents.parse("{spec: {volumes: [{name: v, emptyDir: {}}]}}"));
        assertThat(Codec.encode(policy)).isEqualTo(Documents.parse("{spec: {podSelector: {}, ingress: [{}]}}"));
    }

    @Test
    void largeNumbersNullsOffsetsAndEmptyListsSurviveARoundTrip() {
        String spec =
                "{big: 9007199254740993, free: {n: 9007199254740993, none: null}, items: [], at: '2026-01-02T03:04:05+02:00', size: 1Gi}";

        assertThat(Codec.encode(thing(spec)).get("spec").toString())
                .isEqualTo(Documents.parse(spec).toString());
    }

    @Test
    void unknownFieldsArePassedOverAndManagedFieldsAreReadButNeverSent() {
        V1ConfigMap map = StoredObjects.of(
                        V1ConfigMap.class,
                        "{metadata: {name: a, future: 1, managedFields: [{manager: m, fieldsV1: {'f:data': {}}}]}, future: {a: [1]}}")
                .as(V1ConfigMap.class);

        assertThat(map.getKind() + map.getMetadata().getManagedFields().get(0).getFieldsV1())
                .isEqualTo("ConfigMap{f:data={}}");
        assertThat(Codec.encode(map).toString()).doesNotContain("managedFields");
    }

    @Test
    void plainBytesAreDecodedEvenWithNoName() {
        byte[] json = Trees.bytes(Documents.parse(
                "{apiVersion: example.com/v1, kind: Thing, metadata: {generateName: a-}, spec: {big: 1}}"));

        assertThat(Codec.decode(json, Thing.class, "it").spec().big()).isEqualTo(1);
        Untyped untyped = Codec.decode(json, Untyped.class, "it");
        assertThat(untyped.getMetadata().getGenerateName()).isEqualTo("a-");
        assertThat(untyped.get("spec", "big")).contains(1L);
    }

    @Test
    void statusOfNoTypeStillHasConditions() {
        assertThat(thing("{}").conditions()).map(V1Condition::getType).containsExactly("Ready");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{big: hunter2}|spec.big",
                "{at: hunter2}|spec.at",
                "{size: hunter2}|spec.size",
                "{items: [a, {hunter2: 1}]}|spec.items[1]",
                "{items: hunter2}|spec.items"
            })
    void mismatchNamesTheFieldAndNeverTheValue(String spec, String field) {
        assertThatThrownBy(() -> thing(spec))
                .isInstanceOf(TerminalException.class)
                .hasMessageContaining("Field " + field + " of")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void spanFindsMembersPastEscapesAndRefusesWhatIsCutShort() {
        String json = " {\"a\\\"}\" : \"\\\\\", \"b\": [1, {\"c\": \"]\"}], \"n\": null, \"é\": true}\n";
        Map<String, Span> members = Span.of(json.getBytes(UTF_8)).members();
        members.forEach((name, value) ->
                assertThat(Span.of(json.getBytes(UTF_8)).member(name).text()).isEqualTo(value.text()));
        assertThat(Span.of("{\"a\":null,\"b\":{\"c\":1}}".getBytes(UTF_8)))
                .returns(null, span -> span.member("a"))
                .returns(null, span -> span.member("c"));

        assertThat(members).containsOnlyKeys("a\"}", "b", "é");
        assertThat(members.get("a\"}").text()).isEqualTo("\\");
        assertThat(members.get("b").elements()).hasSize(2);
        for (int length = 2; length < json.length() - 1; length++) {
            byte[] cut = json.substring(0, length).getBytes(UTF_8);
            assertThatThrownBy(() -> Span.of(cut).members()).isInstanceOf(JsonParseException.class);
        }
    }

    @Test
    void storedDigestIgnoresTheOrderOfKeysAndNeverChanges() {
        long digest = Digest.of(Documents.parse("{a: [1, x], b: {c: true}}"));

        assertThat(Digest.of(Documents.parse("{b: {c: true}, a: [1, x]}")))
                .isEqualTo(digest)
                .isNotEqualTo(Digest.of(Documents.parse("{a: [x, 1], b: {c: true}}")));
        assertThat(Long.toHexString(digest)).isEqualTo("4bbdc954e19cf548");
    }

    @Test
    void patchHoldsOnlyTheEditAndKeepsUnknownFieldsInLists() {
        JsonObject stored =
                Documents.parse("{same: 1, gone: 1, list: [{name: a, v: 1, unknown: a}, {name: b, v: 1, unknown: b}]}");
        JsonObject before = Documents.parse("{same: 1, gone: 1, list: [{name: a, v: 1}, {name: b, v: 1}]}");
        JsonObject after = Documents.parse("{same: 1, list: [{name: b, v: 2}]}");

        assertThat(MergePatch.of(() -> stored, before, after, new Instances()))
                .isEqualTo(Documents.parse("{gone: null, list: [{name: b, v: 2, unknown: b}]}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a=1|true",
                "a==2|false",
                "a!=2, !c|true",
                "c!=1|true",
                "a in (2, 1),b|true",
                "a notin (1)|false",
                "b=|true",
                "example.com/c|false"
            })
    void selectorsMatchAsKubernetesDoes(String selector, boolean matches) {
        assertThat(LabelSelector.parse(selector).matches(Map.of("a", "1", "b", "")))
                .isEqualTo(matches);
    }

    @Test
    void redactorHidesEveryFormOfAValueAndSparesWordsThatContainAShortOne() {
        Redactor redactor = new Redactor();
        redactor.note(
                KindId.SECRET,
                Documents.parse("{stringData: {a: \"p@ss \\\"word\\\"\", pin: '12'}, data: {b: aHVudGVyMg==}}"));

        assertThat(redactor.clean("p@ss \"word\" p@ss \\\"word\\\" hunter2 aHVudGVyMg== pin 12 of 3120"))
                .isEqualTo("[redacted] [redacted] [redacted] [redacted] pin [redacted] of 3120");
    }

    @Test
    void writtenTextReadsBackAsTheSameTree() {
        JsonObject tree = Documents.parse("{n: null, list: [1, 2.5, true, [], {}]}");
        tree.addProperty("\"key\"", "\\ \" \n \0 \u001f \u007f \u0085 \u2028 \uffff é \uD83D\uDE00");
        String text = new String(Trees.bytes(tree), UTF_8);

        assertThat(Trees.parse(text)).isEqualTo(tree);
        assertThat(text)
                .as("an apply is read as YAML, which refuses or folds these")
                .doesNotContain("\u007f", "\u0085", "\u2028", "\uffff");
    }

    @Test
    void malformedJsonIsNotCalledTooDeep() {
        assertThatThrownBy(() -> Trees.parse("{\"a\": [}"))
                .isInstanceOf(JsonParseException.class)
                .hasMessageContaining("malformed");
        assertThatThrownBy(() -> Codec.decode("{\"spec\": {".getBytes(UTF_8), Thing.class, "it"))
                .isInstanceOf(JsonParseException.class);
        assertThatThrownBy(() -> Trees.parse("[".repeat(300) + "]".repeat(300)))
                .isInstanceOf(TerminalException.class)
                .hasMessageContaining("200 levels");
    }
}
