package dev.reckon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.schema.GoDuration;
import io.kubernetes.client.openapi.models.ResourceV1ResourceClaim;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodTemplate;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1ResourceQuota;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourcesTest {
    @Kind(group = "example.com", version = "v1")
    static final class Timer extends CustomResource<Timer.Spec, Void> {
        record Spec(
                Duration iso,
                @GoDuration Duration go,
                @GoDuration List<Duration> steps) {}
    }

    @Test
    void kindOfTheSameNameInAnotherGroupIsRefused() {
        assertThatThrownBy(() -> Resources.fromJson("{apiVersion: exmaple.com/v1, kind: Timer}", Timer.class))
                .hasMessageContainingAll("exmaple.com/v1", "example.com/v1");
    }

    @ParameterizedTest
    @CsvSource({
        "5m,PT5M,5m0s",
        "PT2160H,PT2160H,2160h0m0s",
        "1h1.5s,PT1H1.5S,1h0m1.5s",
        "-1.5ms,PT-0.0015S,-1.5ms",
        "0,PT0S,0s",
        "2us,PT0.000002S,2µs"
    })
    void durationsAreReadInBothFormsAndWrittenInTheOneAskedFor(String given, String iso, String go) {
        Timer timer =
                Resources.fromJson("{spec: {iso: '%s', go: '%1$s', steps: ['%1$s']}}".formatted(given), Timer.class);

        assertThat(Resources.toJson(timer))
                .contains("{\"iso\":\"%s\",\"go\":\"%s\",\"steps\":[\"%2$s\"]}".formatted(iso, go));
    }

    @Test
    void resourceSurvivesARoundTripWithItsKindAndConditions() {
        String json = """
        {"apiVersion":"example.com/v1","kind":"Timer","metadata":{"name":"a"},"spec":{"iso":"PT1S"},\
        "status":{"observedGeneration":2,"conditions":[{"type":"Ready","status":"True"}]}}""";

        assertThat(Resources.toJson(Resources.fromJson(json, Timer.class))).isEqualTo(json);
        assertThatThrownBy(() -> Resources.fromJson(json, V1Pod.class)).hasMessageContaining("is a Timer");
        assertThatThrownBy(() -> Resources.fromJson("{spec: {go: 5 minutes}}", Timer.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("spec.go");
    }

    @Test
    void overlayMergesByKeyAndLeavesItsArgumentsAndTheSelectorAlone() {
        V1Deployment base = Resources.fromJson("""
        spec:
          selector: {matchLabels: {app: a}}
          template:
            metadata: {labels: {app: a}}
            spec:
              containers:
                - {name: app, image: a, args: [x], env: [{name: A, value: a}, {name: B, value: b}],
                   readinessProbe: {tcpSocket: {port: 1}, periodSeconds: 3}}
        """, V1Deployment.class);
        V1PodTemplateSpec template =
                Resources.fromJson("""
        template:
          metadata: {namespace: elsewhere, labels: {app: mine, team: t}}
          spec:
            containers:
              - {name: sidecar, image: s}
              - {name: app, args: [z], env: [{name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}],
                 readinessProbe: {httpGet: {port: 2}}}
        """, V1PodTemplate.class).getTemplate();
        String before = base + " " + template;

        JsonObject merged = Trees.object(Codec.encode(Overlay.of(base, template)), "spec", "template");

        assertThat(merged).isEqualTo(Documents.parse("""
        metadata: {labels: {app: a, team: t}}
        spec:
          containers:
            - {name: app, image: a, args: [z], readinessProbe: {httpGet: {port: 2}, periodSeconds: 3},
               env: [{name: A, value: a}, {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}]}
            - {name: sidecar, image: s}
        """));
        assertThat(base + " " + template).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        env: [{name: OPTS, value: a}] | env: [{name: HEAP, value: b}, {name: OPTS, value: $(HEAP)}] | env: [{name: HEAP, value: b}, {name: OPTS, value: $(HEAP)}]
        env: [{name: OPTS, value: $(HEAP)}] | env: [{name: HEAP, value: b}] | env: [{name: HEAP, value: b}, {name: OPTS, value: $(HEAP)}]
        env: [{name: A, value: a}, {name: B, value: $$(C)}] | env: [{name: C, value: c}, {name: A, value: z}] | env: [{name: A, value: z}, {name: B, value: $$(C)}, {name: C, value: c}]
        ports: [{name: http, containerPort: 80}] | ports: [{name: http, containerPort: 81}] | ports: [{name: http, containerPort: 81}]
        ports: [{name: a, containerPort: 1}, {name: b, containerPort: 2}] | ports: [{name: a, containerPort: 2}] | ports: [{name: a, containerPort: 2}]
        ports: [{containerPort: 53}] | ports: [{containerPort: 53, protocol: UDP}] | ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]
        """)
    void overlayKeepsVariablesUsableAndPortsUnique(String own, String users, String merged) {
        String template = "{spec: {containers: [{name: app, %s}]}}";
        V1Deployment base =
                Resources.fromJson("{spec: {template: " + template.formatted(own) + "}}", V1Deployment.class);
        V1Deployment user =
                Resources.fromJson("{spec: {template: " + template.formatted(users) + "}}", V1Deployment.class);

        assertThat(Trees.object(Codec.encode(Overlay.of(base, user.getSpec().getTemplate())), "spec", "template"))
                .isEqualTo(Documents.parse(template.formatted(merged)));
    }

    @Test
    void yamlWhoseAliasesExplodeIsRefused() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
        IntStream.range(0, 40).forEach(i -> bomb.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i + 1, i)));

        assertThatThrownBy(() -> Untyped.parse(bomb.toString())).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1Ei", "2Pi", "1E", "1e3", "500m"})
    void quantitySurvivesARoundTrip(String quantity) {
        V1ResourceQuota quota =
                Resources.fromJson("{spec: {hard: {storage: '" + quantity + "'}}}", V1ResourceQuota.class);

        assertThat(Resources.toJson(quota)).contains('"' + quantity + '"');
    }

    @Test
    void modelWhoseNameStartsWithItsGroupIsKnown() {
        assertThat(KindId.of(ResourceV1ResourceClaim.class).apiVersion()).isEqualTo("resource.k8s.io/v1");
    }
}
