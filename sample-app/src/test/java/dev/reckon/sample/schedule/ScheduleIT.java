package dev.reckon.sample.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.Program;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.test.context.ActiveProfiles;

@ReckonTest
@ActiveProfiles("webhooks")
class ScheduleIT {
    @Test
    void isDefaultedConvertedAndKeepsItsTimeZoneThroughTheOldVersion(Kube kube) {
        kube.create(
                "{apiVersion: samples.reckon.dev/v2, kind: Schedule, metadata: {name: a}, spec: {when: {minute: '5'}, image: 'registry:5000/app', timeZone: Etc/UTC}}");
        kube.awaitReady(Schedule.class, "a");
        String old = "/apis/samples.reckon.dev/v1/namespaces/" + kube.namespace() + "/schedules/a";
        assertThat(kube.request("GET", old, "").at("spec"))
                .isEqualTo(Json.parse("{cron: 5 * * * *, image: 'registry:5000/app:latest'}"));

        kube.request("PATCH", old, "{spec: {cron: 0 3 * * mon, image: other}}");

        Json job =
                kube.await("cronjobs", "a", found -> found.text("spec.schedule").equals("0 3 * * mon"));
        assertThat(job.text("spec.timeZone") + " "
                        + job.text("spec.jobTemplate.spec.template.spec.containers[0].image"))
                .isEqualTo("Etc/UTC other:latest");
        assertThat(kube.awaitReady(Schedule.class, "a").spec().when().hour()).isEqualTo("3");
    }

    @Test
    void serverSideApplyMovesBetweenTheVersions(Kube kube) {
        String schedule = "{apiVersion: samples.reckon.dev/%s, kind: Schedule, metadata: {name: a}, spec: %s}";
        kube.apply(schedule.formatted("v1", "{cron: 1 2 3 4 5, image: 'app:1'}"));

        assertThat(kube.apply(schedule.formatted("v2", "{when: {minute: '7'}, image: 'app:2', timeZone: Etc/UTC}"))
                        .text("spec.when.minute"))
                .isEqualTo("7");
        assertThat(kube.apply(schedule.formatted("v1", "{cron: 0 3 * * mon, image: 'app:3'}"))
                        .at("spec"))
                .isEqualTo(Json.parse("{cron: 0 3 * * mon, image: 'app:3'}"));
        assertThat(kube.apply(schedule.formatted("v2", "{image: 'app:4'}")).text("spec.image"))
                .isEqualTo("app:4");
    }

    @Test
    void kubectlPrintsEachFieldAndTheWarning(Kube kube, ControlPlane plane, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(
                folder.resolve("a.yaml"),
                "apiVersion: samples.reckon.dev/v2\nkind: Schedule\nmetadata: {name: a}\nspec: {when: {hour: '24', month: smarch}, image: app}");

        Program kubectl = Program.run(List.of(
                plane.kubectl().toString(),
                "--kubeconfig=" + plane.kubeconfig(),
                "--cache-dir=" + folder,
                "-n",
                kube.namespace(),
                "create",
                "-f",
                file.toString()));

        assertThat(kubectl.output())
                .contains(
                        "Warning: spec.when.minute: this runs every minute",
                        "The Schedule \"a\" is invalid:",
                        "* spec.when.hour: must be",
                        "* spec.when.month: must be");
    }
}
