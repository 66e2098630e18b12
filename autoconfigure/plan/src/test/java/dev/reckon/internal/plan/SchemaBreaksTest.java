package dev.reckon.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaBreaksTest {
    private static JsonObject root(String spec) {
        return Documents.parse("{type: object, properties: {spec: {type: object, " + spec + "}}}");
    }

    private static List<SchemaBreaks.Break> breaks(String old, String now) {
        return SchemaBreaks.of(
                root(old),
                Documents.parse(
                        "{spec: {versions: [{name: v1, served: true, schema: {openAPIV3Schema: " + root(now) + "}}]}}"),
                "v1");
    }

    private static String size(String schema) {
        return "properties: {size: {" + schema + "}}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: integer                     | type: string                                   | changes its type        | 1
            type: integer, maximum: 9         | type: integer, maximum: 5                      | narrows its maximum     | 6
            type: number, minimum: 0          | type: number, minimum: 0, exclusiveMinimum: true | narrows its minimum   | 0
            type: string                      | type: string, maxLength: 2                     | narrows its maxLength   | abc
            type: string, enum: [a, b]        | type: string, enum: [a, c]                     | allows only             | b
            type: string                      | type: string, pattern: ^a                      | has the new pattern     | b
            type: integer, format: int64      | type: integer, format: int32                   | narrows from 64         | 4294967296
            type: array                       | type: array, x-kubernetes-list-map-keys: [a]   | changes its list key    | [{a: 1, b: 1}, {a: 1}]
            type: object, x-kubernetes-preserve-unknown-fields: true | type: object            | no longer keeps         | {a: 1}
            """)
    void namesTheFieldAndTheObjectsThatItAffects(String old, String now, String change, String victim) {
        assertThat(breaks(size(old), size(now))).singleElement().satisfies(found -> {
            assertThat(found.toString()).startsWith("spec.size of v1 " + change);
            assertThat(found.affects(Documents.parse("{spec: {size: " + victim + "}}")))
                    .isTrue();
            assertThat(found.affects(Documents.parse("{spec: {}}"))).isFalse();
        });
    }

    @Test
    void findsRemovalsRequirementsAndDefaults() {
        String ports = "properties: {ports: {type: array, items: {type: object, %s}}}";

        assertThat(breaks(ports.formatted(size("type: integer")), ports.formatted("properties: {}")))
                .singleElement()
                .satisfies(found -> {
                    assertThat(found.name()).isEqualTo("spec.ports[].size");
                    assertThat(found.loses() && found.affects(Documents.parse("{spec: {ports: [{}, {size: 1}]}}")))
                            .isTrue();
                });
        assertThat(breaks(size(""), size("") + ", required: [size]"))
                .singleElement()
                .matches(found -> found.affects(Documents.parse("{spec: {}}")));
        assertThat(breaks(size("default: 1"), size("default: 2")))
                .map(Object::toString)
                .containsExactly("spec.size of v1 changes its default from 1 to 2");
        assertThat(SchemaBreaks.of(root(""), new JsonObject(), "v1"))
                .map(SchemaBreaks.Break::name)
                .containsExactly("v1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: string                 | type: string, x-kubernetes-validations: [{rule: self != ''}] | has the new rule self != ''
            type: string                 | type: string, format: date-time   | has the new format date-time
            type: integer                | type: integer, format: int32      | narrows from 64 to 32 bits
            type: boolean                | type: boolean, default: true      | changes its default from none to true
            type: boolean, default: true | type: boolean, default: false     | changes its default from true to false
            type: integer                | type: number                      |
            type: string                 | x-kubernetes-int-or-string: true  |
            type: integer, format: int32 | type: integer, format: int64      |
            type: string                 | type: string, default: ''         |
            type: boolean                | type: boolean, default: false     |
            x-kubernetes-validations: [{rule: a  > 1}] | x-kubernetes-validations: [{rule: a > 1, message: new}] |
            """, quoteCharacter = '"')
    void tellsHarmfulChangesFromHarmlessOnes(String old, String now, String change) {
        assertThat(breaks(size(old), size(now)))
                .map(SchemaBreaks.Break::change)
                .isEqualTo(change == null ? List.of() : List.of(change));
    }

    @Test
    void removedScaleIsABreak() {
        JsonObject earlier = Documents.parse("{name: v1, subresources: {scale: {}}}");

        assertThat(SchemaBreaks.ofScale(earlier, Documents.parse("{spec: {versions: [{name: v1}]}}")))
                .map(SchemaBreaks.Break::name)
                .containsExactly("scale");
        assertThat(SchemaBreaks.ofScale(earlier, Documents.parse("{spec: {versions: [" + earlier + "]}}")))
                .isEmpty();
    }

    @Test
    void wideningIsNoBreak() {
        assertThat(
                        breaks(
                                size("type: integer, minimum: 1, maximum: 5, enum: [1]") + ", required: [size]",
                                "properties: {size: {type: integer, minimum: 0, enum: [1, 2]}, more: {type: string, minLength: 1, default: a}}, required: [more]"))
                .isEmpty();
    }
}
