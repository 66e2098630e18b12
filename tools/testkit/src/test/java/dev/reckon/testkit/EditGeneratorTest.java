package dev.reckon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditGeneratorTest {
    private static final Json SCHEMA = Json.parse("""
            properties:
              spec:
                type: object
                required: [size]
                properties:
                  size: {type: integer, minimum: 1, maximum: 9, exclusiveMaximum: true}
                  mode: {type: string, enum: [fast, slow]}
                  disk: {type: string}
                  ports: {type: array, items: {type: object, required: [name], properties: {name: {type: string}, port: {type: integer}}}}
                  tags: {type: object, additionalProperties: {type: string}}
                  tls: {type: object, required: [secret], properties: {secret: {type: string}, strict: {type: boolean}}}
            """);
    private static final JsonObject EXAMPLE = Json.parse(
                    "spec: {size: 3, disk: 1Gi, ports: [{name: http, port: 80}], tags: {a: b}}")
            .tree()
            .getAsJsonObject();

    private static List<Json> patches(long seed, Map<String, List<JsonElement>> given, String... leftOut) {
        return new EditGenerator(EXAMPLE, given, Set.of(leftOut))
                .generate(SCHEMA, seed).stream()
                        .map(edit -> new Json(edit.patch()).at("spec"))
                        .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "size: 4",
                "size: 1",
                "size: 8",
                "mode: fast",
                "mode: slow",
                "disk: 2Gi",
                "disk: null",
                "ports: []",
                "ports: [{name: http}]",
                "ports: [{name: http, port: 80}, {name: httpb, port: 81}]",
                "tags: {ab: bb}",
                "tags: {a: null}",
                "tls: {secret: a, strict: true}"
            })
    void changesRemovesAndAddsFields(String patch) {
        assertThat(patches(1, Map.of())).contains(Json.parse(patch)).doesNotContain(Json.parse("size: null"));
    }

    @Test
    void seedFixesTheOrderAndGivenValuesComeFirst() {
        assertThat(patches(7, Map.of())).isEqualTo(patches(7, Map.of())).isNotEqualTo(patches(8, Map.of()));
        assertThat(patches(7, Map.of("spec.size", List.of(new JsonPrimitive(5))), "spec.ports[].port", "spec.tags"))
                .startsWith(Json.parse("size: 5"))
                .doesNotContain(Json.parse("size: 4"), Json.parse("ports: [{name: http}]"))
                .noneMatch(patch -> patch.keys().contains("tags"));
        assertThatThrownBy(() -> patches(1, Map.of(), "spec.szie"))
                .hasMessageContainingAll("no field spec.szie", "spec.size");
    }

    @Test
    void failureShrinksToTheStepsThatMatter() {
        List<Step> steps = IntStream.range(0, 16)
                .mapToObj(i -> new Step(Step.Sort.DELETE_CHILD, List.of(), "Pod " + i))
                .toList();
        List<Step> culprits = List.of(steps.get(2), steps.get(15));
        Function<List<Step>, Optional<Finding>> run = some -> {
            Finding finding = new Finding(Finding.Check.SILENCE, List.of());
            finding.steps = some;
            return Optional.of(finding).filter(unused -> some.containsAll(culprits));
        };

        assertThat(new Shrinker(run).shrink(run.apply(steps).orElseThrow()).steps)
                .isEqualTo(culprits);
    }

    @Test
    void explorationThatReachesFewFaultsFailsOrWarns() {
        List<Injection> all = IntStream.range(0, 5)
                .mapToObj(i -> new Injection(Injection.Fault.CONFLICT, "patch:pods", i))
                .toList();
        List<Injection> withRestore = Stream.concat(all.stream(), Stream.of(Injection.restoreAfter(1)))
                .toList();

        assertThatThrownBy(() -> Injection.shortfall(withRestore, all, all.subList(0, 3)))
                .hasMessageContaining("Most faults were never injected");
        assertThat(Injection.shortfall(withRestore, all.subList(3, 5), all.subList(0, 3)))
                .isPresent();
        assertThat(Injection.shortfall(withRestore, all, all.subList(0, 2))).isEmpty();
    }
}
