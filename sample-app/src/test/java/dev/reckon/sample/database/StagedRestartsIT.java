package dev.reckon.sample.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.Http;
import dev.reckon.sample.Program;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Upgrades of the packaged application, which change the image of every Database. */
class StagedRestartsIT {
    private final ControlPlane plane = ControlPlane.start();
    private final Kube kube = plane.kube().newNamespace().withTimeout(Duration.ofMinutes(2));
    private final WorkloadSimulator nodes = new WorkloadSimulator(kube);

    @AfterEach
    void stopPlane() {
        plane.close();
    }

    private Program operator(String image, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "--reckon.namespaces=" + kube.namespace(),
                "--reckon.restarts.max-concurrent=2",
                "--samples.database.image=" + image));
        arguments.addAll(List.of(more));
        return Program.startJar(
                Path.of("target", "sample-app.jar"), plane.kubeconfig(), arguments.toArray(String[]::new));
    }

    private static List<String> restarting(List<Json> sets) {
        return sets.stream()
                .filter(set -> set.number("status.observedGeneration") < set.number("metadata.generation"))
                .map(Json::name)
                .toList();
    }

    private void awaitQueued(int count) {
        kube.awaitList(
                "databases",
                all -> all.stream()
                                .filter(db -> db.isReady()
                                        && db.condition("StagedRestart")
                                                .text("reason")
                                                .equals("Queued"))
                                .count()
                        == count);
    }

    private void finishRound() {
        List<String> round = restarting(
                kube.awaitList("statefulsets", sets -> restarting(sets).size() >= 2));
        assertThat(round).hasSize(2);
        round.forEach(name -> nodes.makeReady("statefulsets", name));
    }

    @Test
    void twentyGoTwoAtATimeAcrossAFailoverAndABadImageStopsAtTwo() throws Exception {
        for (String kind : List.of("databases", "pages", "workerpools")) {
            kube.installCrds(Files.readString(Path.of("../deploy/generated/crds", kind + ".samples.reckon.dev.yaml")));
        }
        for (int i = 0; i < 20; i++) {
            kube.create("{apiVersion: samples.reckon.dev/v1, kind: Database, metadata: {name: db" + i
                    + "}, spec: {storage: 1Gi, cpu: '1', memory: 1Gi}}");
        }
        try (Program first = operator("postgres:17");
                nodes) {
            nodes.automatic();
            first.awaitUrl();
            kube.awaitList("databases", all -> all.stream().allMatch(Json::isReady));
        }
        try (Program plan = operator("postgres:18", "--reckon.plan.enabled=true")) {
            plan.awaitOutput("The restarts of 20 resources would be staged");
        }
        try (Program killed = operator("postgres:18")) {
            awaitQueued(18);
            assertThat(Http.json(killed.awaitUrl() + "/reckon/api/overview").list("restarts.restarting"))
                    .hasSize(2);
            finishRound();
            awaitQueued(16);
        }
        try (Program successor = operator("postgres:18")) {
            successor.awaitUrl();
            for (int round = 1; round < 10; round++) {
                finishRound();
            }
            kube.awaitList(
                    "databases",
                    all -> all.stream()
                            .allMatch(db -> db.isReady()
                                    && !db.condition("StagedRestart").exists()));
        }
        try (Program bad = operator("postgres:bad")) {
            awaitQueued(18);
            assertThat(restarting(kube.awaitList(
                            "statefulsets", sets -> restarting(sets).size() >= 2)))
                    .hasSize(2);
            assertThat(Http.text(bad.awaitUrl() + "/actuator/prometheus"))
                    .contains("reckon_restarts{state=\"queued\"} 18");

            String edited = kube.list("databases").stream()
                    .filter(Json::isReady)
                    .findFirst()
                    .orElseThrow()
                    .name();
            kube.patch("databases", edited, "{spec: {cpu: '2'}}");
            assertThat(restarting(kube.awaitList(
                            "statefulsets", sets -> restarting(sets).contains(edited))))
                    .hasSize(3);
        }
    }
}
