package dev.reckon.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExpectationTest {
    @Test
    void namesNamespacesTimesAndConditionOrderDoNotCount() {
        Expectation expectation =
                expect(state("ns-1", pod("aaaaa", "ns-1", 1)), state("ns-1", pod("aaaaa", "ns-1", 1)));

        String reordered = pod("ccccc", "ns-3", 7).replace("{type: A}, {type: B}", "{type: B}, {type: A}");
        assertThat(expectation.differences(state("ns-3", reordered))).isEmpty();
    }

    @Test
    void extraObjectOrStaleStatusIsNamed() {
        Expectation expectation = expect(state("ns", pod("aaaaa", "ns", 1)), state("ns", pod("bbbbb", "ns", 1)));

        assertThat(expectation.differences(state("ns", pod("aaaaa", "ns", 1), pod("bbbbb", "ns", 1))))
                .containsExactly("Pod web-*: there are 2, not 1");
        assertThat(expectation.differences(
                        state("ns", pod("aaaaa", "ns", 2).replace("observedGeneration: 2", "observedGeneration: 1"))))
                .containsExactly("Pod web-*: status.observedGeneration is \"behind\", not \"current\"");
    }

    @Test
    void generatedValueMayDifferButMustExistAndNotBeReplaced() {
        Expectation expectation = expect(written(secret("p1")), written(secret("p2")));

        assertThat(expectation.differences(written(secret("p3")))).isEmpty();
        assertThat(expectation.damage(written(secret("p3"), secret("p3")))).isEmpty();
        assertThat(expectation.differences(written(secret("null"))))
                .containsExactly("Secret s: data.password is absent, not (hidden)");
        assertThat(expectation.damage(written(secret("p3"), secret("p4"))))
                .containsExactly("Secret s: data.password was generated 2 times, but once in a clean run");
    }

    @Test
    void fixedSecretValueIsComparedButNotShownAndCanBeIgnored() {
        State clean = written(secret("same"));

        assertThat(expect(clean, clean).differences(written(secret("other"))))
                .containsExactly("Secret s: data.password is (hidden), not (hidden)");
        assertThat(new Expectation(clean, clean, List.of("data")).differences(written(secret("other"))))
                .isEmpty();
        assertThat(new Expectation(clean, clean, List.of("dat")).differences(written(secret("other"))))
                .isNotEmpty();
    }

    private static Expectation expect(State first, State second) {
        return new Expectation(first, second, List.of());
    }

    private static String pod(String suffix, String namespace, int generation) {
        return """
                kind: Pod
                metadata: {generateName: web-, name: web-%1$s, namespace: %2$s, generation: %3$d,
                  resourceVersion: '%3$d', creationTimestamp: '2024-01-0%3$dT00:00:00Z'}
                spec: {hostname: web-%1$s.%2$s}
                status: {observedGeneration: %3$d, conditions: [{type: A}, {type: B}]}
                """.formatted(suffix, namespace, generation);
    }

    private static String secret(String password) {
        return "{kind: Secret, metadata: {name: s, uid: u}, data: {password: " + password + "}}";
    }

    private static State state(String namespace, String... objects) {
        return new State(namespace, Stream.of(objects).map(Json::parse).toList(), List.of(), Set.of());
    }

    private static State written(String... versions) {
        List<Request> writes = Stream.of(versions)
                .map(version -> {
                    Request write = new Request("PATCH", "/api/v1/namespaces/ns/secrets/s", Map.of(), new byte[0]);
                    write.served(200, Json.parse(version).toJson());
                    return write;
                })
                .toList();
        return new State("ns", List.of(Json.parse(versions[versions.length - 1])), writes, Set.of());
    }
}
