package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.KubeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The samples' contract, against the CRDs that the build generates. No operator takes part. */
class GeneratedCrdsIT {
    private static final Map<String, String> VALID = Map.of(
            "Page", "spec: {html: hi}",
            "WorkerPool", "spec: {replicas: 2, image: worker}",
            "Database", "spec: {storage: 1Gi, cpu: '1', memory: 1Gi}");
    private static final String CONDITION =
            "{type: Ready, status: 'True', reason: Done, message: '', observedGeneration: 1, lastTransitionTime: '2030-01-31T12:00:00Z'}";

    private static ControlPlane plane;
    private static Kube kube;

    @BeforeAll
    static void install() throws IOException {
        // Not the shared one, where other tests' operators would act on these objects.
        plane = ControlPlane.start();
        kube = plane.kube();
        for (Resource crd :
                new PathMatchingResourcePatternResolver().getResources("classpath*:META-INF/reckon/crds/*.yaml")) {
            kube.installCrds(crd.getContentAsString(StandardCharsets.UTF_8));
        }
    }

    @AfterAll
    static void stop() {
        plane.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Page       | {html: ''}
            Page       | {html: '<p>é</p>'}
            WorkerPool | {replicas: 0, image: ''}
            WorkerPool | {replicas: 500, image: worker}
            Database   | {storage: 1Gi, cpu: 1000m, memory: 1024Mi}
            Database   | {storage: lots, cpu: '', memory: some}
            Database   | {storage: 1Gi, cpu: '1', memory: 1Gi, replicas: 0, config: {}}
            Database   | {storage: 1Gi, cpu: '1', memory: 1Gi, replicas: 3000000000, config: {a: b}}
            """)
    void specIsStoredAsSent(String kind, String spec) {
        assertThat(create(kind, "spec: " + spec).at("spec")).isEqualTo(Json.parse(spec));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Page       | other: 1                                                        | spec: Required
            Page       | spec: {}                                                        | spec.html
            Page       | spec: {html: null}                                              | spec.html
            Page       | spec: {html: 1}                                                 | spec.html
            WorkerPool | other: 1                                                        | spec: Required
            WorkerPool | spec: {image: a}                                                | spec.replicas
            WorkerPool | spec: {replicas: 1}                                             | spec.image
            WorkerPool | spec: {replicas: -1, image: a}                                  | spec.replicas
            WorkerPool | spec: {replicas: 501, image: a}                                 | spec.replicas
            WorkerPool | spec: {replicas: 1.5, image: a}                                 | spec.replicas
            WorkerPool | spec: {replicas: '1', image: a}                                 | spec.replicas
            Database   | other: 1                                                        | spec: Required
            Database   | spec: {cpu: '1', memory: 1Gi}                                   | spec.storage
            Database   | spec: {storage: 1Gi, memory: 1Gi}                               | spec.cpu
            Database   | spec: {storage: 1Gi, cpu: '1'}                                  | spec.memory
            Database   | spec: {storage: 1Gi, cpu: 1, memory: 1Gi}                       | spec.cpu
            Database   | spec: {storage: 1Gi, cpu: '1', memory: 1Gi, replicas: -1}       | spec.replicas
            Database   | spec: {storage: 1Gi, cpu: '1', memory: 1Gi, config: {a: 1}}     | spec.config.a
            Database   | spec: {storage: 1Gi, cpu: '1', memory: 1Gi, config: [a]}        | spec.config
            """)
    void objectIsRefused(String kind, String body, String complaint) {
        assertRefused(() -> create(kind, body), complaint);
    }

    @Test
    void unknownFieldsAndAStatusOnCreateAreDropped() {
        Json page = create("Page", "spec: {html: hi, css: none}, status: {bytes: 2}");

        assertThat(page.map("spec")).containsOnlyKeys("html");
        assertThat(page.has("status")).isFalse();
    }

    @Test
    void storageAloneCannotBeChanged() {
        String name = valid("Database");

        assertThat(kube.patch("Database", name, "{spec: {cpu: '2', memory: 2Gi}}")
                        .text("spec.cpu"))
                .isEqualTo("2");
        assertRefused(() -> kube.patch("Database", name, "{spec: {storage: 2Gi}}"), "storage cannot be changed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"Page | bytes: 2", "WorkerPool | replicas: 2", "Database | observedGeneration: 4294967296"})
    void statusKeepsItsOwnFieldsAndConditions(String kind, String field) {
        String status = "{" + field + ", conditions: [" + CONDITION + "]}";

        assertThat(kube.patchStatus(kind, valid(kind), "{status: " + status + "}")
                        .at("status"))
                .isEqualTo(Json.parse(status));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Page", "WorkerPool", "Database"})
    void malformedConditionsAreRefused(String kind) {
        String name = valid(kind);
        Map<String, String> complaints = Map.of(
                CONDITION + ", " + CONDITION,
                "Duplicate",
                CONDITION.replace("'True'", "Maybe"),
                "status",
                CONDITION.replace("Done", "''"),
                "reason",
                CONDITION.replace("Done", "x".repeat(1025)),
                "reason",
                CONDITION.replace("''", "x".repeat(32769)),
                "message",
                CONDITION.replace("message: '', ", ""),
                "message",
                CONDITION.replace("type: Ready, ", ""),
                "type",
                CONDITION.replace("2030-01-31T12:00:00Z", "soon"),
                "lastTransitionTime");

        complaints.forEach((conditions, complaint) -> assertRefused(
                () -> kube.patchStatus(kind, name, "{status: {conditions: [" + conditions + "]}}"), complaint));
    }

    @Test
    void kubectlShowsColumnsAndDescriptions(@TempDir Path cache) throws IOException, InterruptedException {
        Kubectl kubectl = new Kubectl(plane, cache);
        String name = valid("WorkerPool");
        kube.patchStatus("WorkerPool", name, "{status: {replicas: 1, conditions: [" + CONDITION + "]}}");

        assertThat(kubectl.run("get", "wp", name))
                .containsPattern("NAME +DESIRED +CURRENT +READY +AGE\\R" + name + " +2 +1 +True ");
        // The server publishes a new schema a little after it serves the kind.
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(kubectl.run("explain", "wp.spec"))
                        .containsPattern("replicas\\s+<integer> -required-\\s+How many Pods to keep."));
    }

    private static String valid(String kind) {
        return create(kind, VALID.get(kind)).name();
    }

    private static Json create(String kind, String body) {
        return kube.create("{apiVersion: samples.reckon.dev/v1, kind: " + kind + ", metadata: {name: a"
                + UUID.randomUUID() + "}, " + body + "}");
    }

    private static void assertRefused(Runnable write, String complaint) {
        assertThatExceptionOfType(KubeException.class)
                .isThrownBy(write::run)
                .withMessageContaining("422")
                .withMessageContaining(complaint);
    }
}
