package dev.reckon.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.internal.codec.Codec;
import dev.reckon.manifests.example.Backup;
import dev.reckon.schema.Crd;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.KubeException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The API server is the judge of what a generated schema means. */
class SchemaIT {
    private static final String EVERYTHINGS = "/apis/example.com/v1/namespaces/default/everythings";

    private static Kube kube;

    @Kind(group = "example.com", version = "v1beta1", name = "Region", clusterScoped = true)
    static final class OldRegion extends CustomResource<Void, Void> {}

    @Crd(storage = true)
    @Kind(group = "example.com", version = "v1", clusterScoped = true)
    static final class Region extends CustomResource<Void, Void> {}

    @BeforeAll
    static void install() {
        kube = ControlPlane.shared().kube();
        Declarations found = Declarations.of(List.of(Everything.class, Backup.class, OldRegion.class, Region.class));
        kube.installCrds(Trees.yaml(List.copyOf(Crds.of(found).values())));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count: 9",
                "little: 32767",
                "ratio: 1.25",
                "big: 9007199254740993",
                "'y': true",
                "code: abc",
                "word: aA",
                "word: b+",
                "default: x",
                "mode: 'ON'",
                "memory: 512Mi",
                "memory: 100m",
                "surge: 3",
                "timeout: PT1H30M",
                "timeout: PT0.5S",
                "since: '2030-01-31T12:00:00Z'",
                "day: '2030-01-31'",
                "id: 123e4567-e89b-12d3-a456-426614174000",
                "blob: aGk=",
                "numbers: [1, 2]",
                "names: [a, b]",
                "modes: [fast, 'ON']",
                "weights: {a: 1}",
                "byMode: {fast: [a]}",
                "limits: {cpu: 500m}",
                "values: {a: {b: [1, x]}, c: true}",
                "anything: [1, {a: b}]",
                "raw: {a: {b: c}}",
                "ports: [{name: a, number: 1}, {name: b, number: 1}]",
                "range: {min: 1, max: 99}",
                "other: {min: 1, max: 100}",
                "pair: {first: fast}",
                "contact: {name: a, email: a@example.com, phones: ['1']}",
                "derived: {own: a, inherited: b}",
                "template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, resources: {limits: {cpu: '1'}}}]}}"
            })
    void validValueSurvivesTheServerAndTheCodec(String field) {
        Json sent = Json.parse("{" + field + "}");
        String name = sent.map("").keySet().iterator().next();

        Json stored = create(field);
        Everything decoded = Codec.decode(stored.toJson().getBytes(UTF_8), Everything.class, "it");
        Json encoded = Json.parse(Codec.encode(decoded).toString());

        assertThat(stored.at("spec." + name)).isEqualTo(sent.at(name));
        assertThat(encoded.at("spec." + name)).isEqualTo(sent.at(name));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            count: 0                                         | spec.count
            count: 10                                        | spec.count
            count: '1'                                       | spec.count
            little: 4                                        | spec.little
            little: 32768                                    | spec.little
            ratio: 0                                         | spec.ratio
            ratio: 1.5                                       | spec.ratio
            'y': 'yes'                                       | spec.y
            code: a                                          | spec.code
            code: abcd                                       | spec.code
            word: xax                                        | spec.word
            mode: FAST                                       | spec.mode
            memory: 1GB                                      | spec.memory
            memory: true                                     | spec.memory
            surge: [1]                                       | spec.surge
            timeout: 5d                                      | spec.timeout
            timeout: PT                                      | spec.timeout
            since: yesterday                                 | spec.since
            day: '2030-13-01'                                | spec.day
            id: x                                            | spec.id
            blob: '%'                                        | spec.blob
            numbers: [a]                                     | spec.numbers[0]
            names: [a, b, c]                                 | spec.names
            names: [A]                                       | spec.names[0]
            modes: [fast, fast]                              | Duplicate
            weights: {a: 0}                                  | spec.weights.a
            weights: {a: 1, b: 1, c: 1}                      | spec.weights
            byMode: {slow: [a]}                              | keys must be among
            limits: {cpu: lots}                              | spec.limits.cpu
            raw: text                                        | spec.raw
            ports: [{name: a}, {name: a, number: 2}]         | Duplicate
            ports: [{number: 1}]                             | spec.ports[0].name
            range: {min: 2, max: 1}                          | min exceeds max
            range: {min: 2, max: 100}                        | self.max < 100
            other: {min: 2, max: 1}                          | min exceeds max
            pair: {second: slow}                             | spec.pair.second
            contact: {name: ' ', phones: ['1']}              | spec.contact.name
            contact: {phones: ['1']}                         | spec.contact.name
            contact: {name: a, phones: []}                   | spec.contact.phones
            contact: {name: a, email: a, phones: ['1']}      | spec.contact.email
            template: {spec: {containers: [{image: a}]}}     | containers[0].name
            """)
    void invalidValueIsRefused(String field, String complaint) {
        assertRefused(() -> create(field), complaint);
    }

    @Test
    void defaultsReachAnObjectWithNoSpec() {
        Json stored = kube.create("{apiVersion: example.com/v1, kind: Everything, metadata: {name: empty}}");

        assertThat(stored.at("spec"))
                .isEqualTo(Json.parse("{mode: fast, octal: '010', retry: {attempts: 3}, surge: 25%}"));
    }

    @Test
    void staticAndTransientFieldsAreNoProperties() {
        assertThat(create("derived: {own: a, scratch: b, CONSTANT: c}").map("spec.derived"))
                .containsOnlyKeys("own");
    }

    @Test
    void ruleOnTheClassSeesTheWholeObject() {
        assertRefused(
                () -> kube.create("{apiVersion: example.com/v1, kind: Everything, metadata: {name: forbidden}}"),
                "that name is taken");
    }

    @Test
    void conditionCanBeWrittenBeforeTheRequiredPartOfAStatus() {
        kube.create("{apiVersion: example.com/v1, kind: Everything, metadata: {name: failing}}");

        Json stored = kube.patchStatus("everythings", "failing", """
                status:
                  observedGeneration: 1
                  conditions: [{type: Ready, status: 'False', reason: Failed, message: m, lastTransitionTime: '2030-01-31T12:00:00Z'}]
                """);

        assertThat(stored.condition("Ready").text("reason")).isEqualTo("Failed");
        assertThat(stored.number("status.observedGeneration")).isEqualTo(1);
    }

    @Test
    void fieldsDescriptionReplacesItsTypes() {
        Json spec = kube.get("customresourcedefinitions", "everythings.example.com")
                .at("spec.versions[0].schema.openAPIV3Schema.properties.spec.properties");

        assertThat(spec.text("range.description")).isEqualTo("The field's own.");
        assertThat(spec.text("other.description")).isEqualTo("The type's own.");
    }

    @Test
    void manualsExampleHasItsDefaultsAndRules() {
        Json stored = kube.create("{apiVersion: example.com/v1, kind: Backup, metadata: {name: a}, spec: {claim: a}}");

        assertThat(stored.at("spec")).isEqualTo(Json.parse("{claim: a, size: 1Gi, keep: 7, keepDaily: 1}"));
        assertRefused(() -> kube.patch("backups", "a", "{spec: {claim: b}}"), "self == oldSelf");
        assertRefused(() -> kube.patch("backups", "a", "{spec: {keepDaily: 8}}"), "keepDaily exceeds keep");
    }

    @Test
    void allVersionsAreServedAndTheMarkedOneIsStored() {
        kube.create("{apiVersion: example.com/v1beta1, kind: Region, metadata: {name: north}}");

        assertThat(kube.request("GET", "/apis/example.com/v1/regions/north", "").name())
                .isEqualTo("north");
        assertThat(kube.get("customresourcedefinitions", "regions.example.com").text("status.storedVersions"))
                .isEqualTo("[\"v1\"]");
    }

    private static Json create(String field) {
        return kube.request(
                "POST",
                EVERYTHINGS + "?dryRun=All",
                "{apiVersion: example.com/v1, kind: Everything, metadata: {name: a}, spec: {" + field + "}}");
    }

    private static void assertRefused(Runnable write, String complaint) {
        assertThatExceptionOfType(KubeException.class)
                .isThrownBy(write::run)
                .withMessageContaining("422")
                .withMessageContaining(complaint);
    }
}
