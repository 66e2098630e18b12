package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.ListKeys;
import dev.reckon.schema.PrinterColumn;
import io.kubernetes.client.custom.Quantity;
import jakarta.validation.constraints.Future;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Pattern;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.ResolvableType;

/** What no CRD can say fails the build, with the field and the cure. */
class MistakesTest {
    record Tree(List<Tree> children) {}

    record Maybe(Optional<String> name) {}

    record Zoned(Map<String, ZonedDateTime> times) {}

    interface Source {}

    record Polymorphic(Source source) {}

    record NumberKeys(Map<Integer, String> ports) {}

    record Later(@Future Instant at) {}

    record Sized(@Min(1) Quantity size) {}

    record Deep(List<List<@Min(1) Integer>> grid) {}

    record Keyed(Map<@Pattern(regexp = "a") String, String> labels) {}

    record Repeated(
            @Pattern(regexp = "a") @Pattern(regexp = "b") String text) {}

    record LookAhead(@Pattern(regexp = "(?!x).*") String name) {}

    record NotJson(@Default("three") int count) {}

    record TooSmall(@Default("0") @Min(1) int count) {}

    record NoConstant(@Default("FAST") Everything.Mode mode) {}

    record OptionalKey(@ListKeys("number") List<Everything.Port> ports) {}

    record Column(@PrinterColumn String age) {}

    record Columned(List<Column> items) {}

    record ListColumn(@PrinterColumn List<String> names) {}

    record OwnConditions(List<String> conditions) {}

    @Kind(group = "example.com", version = "v1")
    static class Forest extends CustomResource<Tree, Void> {}

    @Kind(group = "example.com", version = "v1")
    static class Conditioned extends CustomResource<Void, OwnConditions> {}

    @Kind(group = "example.com", version = "v1")
    static class TextStatus extends CustomResource<Void, String> {}

    @Kind(group = "example.com", version = "v1")
    static class Aged extends CustomResource<Column, Void> {}

    @Kind(group = "example.com", version = "v1")
    static class Listed extends CustomResource<ListColumn, Void> {}

    @Kind(group = "example.com", version = "v1")
    static class Loose extends CustomResource<Void, Void> {
        String extra;
    }

    @Kind(group = "example", version = "v1")
    static class Dotless extends CustomResource<Void, Void> {}

    @Kind(group = "example.com", version = "V1")
    static class Loud extends CustomResource<Void, Void> {}

    @Kind(group = "example.com", version = "v1", name = "Thing")
    static class First extends CustomResource<Void, Void> {}

    @Kind(group = "example.com", version = "v2", name = "Thing")
    static class Second extends CustomResource<Void, Void> {}

    static Stream<Arguments> specs() {
        return Stream.of(
                arguments(Maybe.class, "spec.name", "Use the plain type"),
                arguments(Zoned.class, "spec.times[]", "OffsetDateTime"),
                arguments(Polymorphic.class, "spec.source", "optional field for each alternative"),
                arguments(NumberKeys.class, "spec.ports", "Use String or an enum"),
                arguments(Later.class, "spec.at", "@Future"),
                arguments(Sized.class, "spec.size", "@Rule"),
                arguments(Deep.class, "spec.grid[][]", "@Min"),
                arguments(Keyed.class, "spec.labels[]", "@Pattern"),
                arguments(Repeated.class, "spec.text", "a repeated @Pattern"),
                arguments(LookAhead.class, "name", "RE2"),
                arguments(NotJson.class, "spec.count", "Write it as JSON"),
                arguments(TooSmall.class, "spec.count", "within its limits"),
                arguments(NoConstant.class, "spec.mode", "one of [\"fast\",\"ON\"]"),
                arguments(OptionalKey.class, "spec.ports", "@NotNull or @Default"),
                arguments(Columned.class, "spec.items[].age", "inside a list"));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void errorNamesTheFieldAndTheCure(Class<?> spec, String field, String cure) {
        assertThatExceptionOfType(ManifestException.class)
                .isThrownBy(() -> new Schemas().part(First.class, "spec", ResolvableType.forClass(spec), ""))
                .withMessageStartingWith("Field " + field + " of ")
                .withMessageContaining(cure);
    }

    static Stream<Arguments> resources() {
        return Stream.of(
                arguments(Forest.class, "Field spec.children[] of %s makes Tree contain itself"),
                arguments(Conditioned.class, "Field status.conditions of %s is kept by Reckon"),
                arguments(TextStatus.class, "Field status of %s has no room for conditions"),
                arguments(Aged.class, "%s has two columns named Age"),
                arguments(Listed.class, "Field spec.names of %s is not a single value"),
                arguments(Loose.class, "Field extra of %s is outside spec and status"),
                arguments(Dotless.class, "%s has the group \"example\""),
                arguments(Loud.class, "The @Kind of %s has the name \"V1\""));
    }

    @ParameterizedTest
    @MethodSource("resources")
    void errorNamesTheClass(Class<?> resource, String start) {
        assertThatExceptionOfType(ManifestException.class)
                .isThrownBy(() -> Crds.of(Declarations.of(List.of(resource))))
                .withMessageStartingWith(start.formatted(resource.getName()));
    }

    @Test
    void storageVersionIsNeverGuessed() {
        assertThatExceptionOfType(ManifestException.class)
                .isThrownBy(() -> Crds.of(Declarations.of(List.of(First.class, Second.class))))
                .withMessageContaining("Mark exactly one @Crd(storage = true)");
    }

    @Test
    void artifactIdThatIsNoKubernetesNameNamesTheSetting() {
        assertThatExceptionOfType(ManifestException.class)
                .isThrownBy(() -> new Account("My_Operator", "ops"))
                .withMessageContaining("<name>");
    }
}
