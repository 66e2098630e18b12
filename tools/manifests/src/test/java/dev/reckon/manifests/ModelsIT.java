package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Resources;
import dev.reckon.schema.PrinterColumn;
import dev.reckon.schema.Rule;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import jakarta.validation.constraints.Pattern;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Classes as people write them give a CRD that the server takes, and that means what they say. */
class ModelsIT {
    private static Kube kube;

    enum Tier {
        HOT,
        COLD
    }

    record Row(Map<Tier, Integer> byTier) {}

    @Kind(group = "example.com", version = "v1")
    static final class Odd extends CustomResource<Odd.Spec, Odd.Status> {
        record Spec(
                HashMap<String, String> labels,
                TreeMap<String, ArrayList<String>> sorted,
                List<Row> rows,

                @Pattern(regexp = "\\p{Alnum}+[\\u00c0\\p{Digit}]\\p{IsGreek}?")
                String code,

                V1PodTemplateSpec template,
                @PrinterColumn Instant due) {}

        @Rule("self.ready <= self.total")
        record Status(int ready, int total) {}
    }

    static final class Bean {
        @JsonProperty("max_size")
        int maxSize = 3;

        String name;

        Bean(String name) {
            this.name = name;
        }
    }

    @Kind(group = "example.com", version = "v1")
    static final class Beans extends CustomResource<List<Bean>, Void> {}

    @BeforeAll
    static void install() {
        kube = ControlPlane.shared().kube().newNamespace();
        kube.installCrds(Trees.yaml(List.copyOf(
                Crds.of(Declarations.of(List.of(Odd.class, Newsletter.class))).values())));
    }

    private static Json create(String kind, String spec) {
        return kube.create(
                "{apiVersion: example.com/v1, kind: " + kind + ", metadata: {generateName: a}, spec: {" + spec + "}}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "labels: {threshold: a, b: c}",
                "sorted: {a: [b]}",
                "rows: [{byTier: {HOT: 1}}]",
                "code: a1Àλ",
                "template: {spec: {containers: [{name: a, resources: {limits: {cpu: 0.5, memory: 1Ei}}}]}}"
            })
    void validValueIsStoredAndRead(String field) {
        Json stored = create("Odd", field);

        assertThat(stored.at("spec")).isEqualTo(Json.parse("{" + field + "}"));
        assertThat(Json.parse(Resources.toJson(stored.as(Odd.class))).at("spec"))
                .isEqualTo(Json.parse("{" + field.replace("0.5", "500m") + "}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "labels: {a: 1}",
                "code: a-À",
                "rows: [{byTier: {HOT: x}}]",
                "template: {spec: {containers: [{name: a}, {name: a}]}}",
                "template: {spec: {containers: [], overhead: {cpu: true}}}",
                "template: {spec: {containers: [], overhead: {cpu: [1]}}}",
                "template: {spec: {containers: [], overhead: {cpu: lots}}}"
            })
    void invalidValueIsRefused(String field) {
        assertThatThrownBy(() -> create("Odd", field)).hasMessageContaining("422");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\p{javaLowerCase}", "[a-z&&[^b]]", "a\\h", "(?x)a", "a{1001}", "a*+", "\\p{InGreek}"})
    void patternThatGoLacksIsFound(String pattern) {
        assertThat(GoPatterns.of(pattern)).isNull();
    }

    @Test
    void statusRuleLetsAConditionAloneThroughAndNothingElse() {
        String name = create("Odd", "").name();

        kube.patchStatus("odds", name, "{status: {observedGeneration: 1}}");

        assertThatThrownBy(() -> kube.patchStatus("odds", name, "{status: {ready: 2, total: 1}}"))
                .hasMessageContaining("failed rule: self.ready <= self.total");
    }

    @Test
    void twoManagersShareAnEmbeddedList() {
        String manifest =
                "{apiVersion: example.com/v1, kind: Odd, metadata: {name: shared}, spec: {template: {spec: {containers: [{name: %s, ports: [{containerPort: 1}]}]}}}}";
        kube.as("one").apply(manifest.formatted("a"));

        assertThat(kube.as("two").apply(manifest.formatted("b")).list("spec.template.spec.containers"))
                .hasSize(2);
    }

    @Test
    void timeColumnShowsTheTimeAndNotAnAge() {
        assertThat(kube.get("customresourcedefinitions", "odds.example.com")
                        .text("spec.versions[0].additionalPrinterColumns[name=Due].type"))
                .isEqualTo("string");
    }

    @Test
    void whatTheCodecIgnoresDrawsAWarningWithItsCure() {
        assertThat(Surprises.in(List.of(Beans.class, Odd.class, Newsletter.class)))
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("Bean has @JsonProperty", "@SerializedName"),
                        warning -> assertThat(warning).contains("Bean.maxSize is ignored", "@Default"));
    }

    @Test
    void kotlinDataClassKeepsItsDefaultsAndItsEmptyLists() {
        Newsletter letter =
                create("Newsletter", "title: news, sources: [{url: a}]").as(Newsletter.class);
        letter.status(new Newsletter.Status(List.of()));

        assertThat(letter.spec())
                .isEqualTo(new Newsletter.Spec("news", 10, List.of(new Newsletter.Source("a", 1)), Map.of(), null));
        assertThat(Resources.toJson(letter)).contains("\"seen\":[]");
        assertThatThrownBy(() -> create("Newsletter", "limit: 1")).hasMessageContaining("spec.title");
    }
}
