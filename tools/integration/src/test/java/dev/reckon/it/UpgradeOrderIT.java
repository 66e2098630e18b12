package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.Resources;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Namespace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A new need holds back an update, and a finished Job is not run again. */
class UpgradeOrderIT extends OnACluster {
    private static Untyped expiring(String name, String image, int seconds) {
        return Untyped.parse(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {ttlSecondsAfterFinished: %d, template: {spec: {restartPolicy: Never, containers: [{name: main, image: %s}]}}}}"
                        .formatted(name, seconds, image));
    }

    private static void migrating(Widget widget, Pass pass) {
        String version = widget.spec().text();
        Child<?> job = pass.apply(Manifests.job("migrate-" + version, "app"));
        Child<?> web = pass.after(job).apply(Manifests.deployment("web", "args: [" + version + "]"));
        pass.after(web).apply("announce-" + version, data("1"));
    }

    private String deployed() {
        return kube.get("deployments", "web").text("spec.template.spec.containers[0].args[0]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void newVersionWaitsForItsJobAlsoAcrossARestart(boolean storedInFormatOne) {
        WorkloadSimulator nodes = new WorkloadSimulator(kube);
        App first = run(UpgradeOrderIT::migrating);
        widget("a", "{text: v1}");
        nodes.makeReady("jobs", "migrate-v1");
        nodes.makeReady("deployments", "web");
        kube.awaitReady("widgets", "a");
        if (storedInFormatOne) {
            kube.patch(
                    "deployments",
                    "web",
                    "{metadata: {annotations: {reckon.dev/after: null, reckon.dev/owner-api-version: null}}}");
            nodes.makeReady("deployments", "web");
            // Format 1 has only timestamps to go by, in whole seconds.
            proxy.awaitSilence(Duration.ofMillis(1100));
        }
        edit("a", "{text: v2}");
        awaitNotReady("a", "migrate-v2");
        first.close();
        run(UpgradeOrderIT::migrating).nudge("a");
        assertThat(deployed()).isEqualTo("v1");
        assertThat(names("configmaps")).doesNotContain("announce-v2");
        assertThat(names("jobs")).contains("migrate-v1");

        nodes.makeReady("jobs", "migrate-v2");

        eventually(() -> assertThat(deployed()).isEqualTo("v2"));
        nodes.makeReady("deployments", "web");
        kube.awaitGone("jobs", "migrate-v1");
    }

    @Test
    void eachNewNeedHasToBeReadyOnlyOnce() {
        run((widget, pass) -> {
            List<Child<V1ConfigMap>> gates = IntStream.range(0, widget.spec().count())
                    .mapToObj(i -> pass.apply("gate" + i, data("1"))
                            .readyWhen("opening", map -> map.getData().containsKey("open")))
                    .toList();
            pass.after(gates).apply("child", data("" + widget.spec().count()));
        });
        readyWidget("a", "{count: 0}");
        edit("a", "{count: 2}");
        awaitNotReady("a", "gate0");
        kube.patch("configmaps", "gate0", "{data: {open: 'yes'}}");
        awaitNotReady("a", "gate1");
        kube.patch("configmaps", "gate0", "{data: {open: null}}");
        awaitNotReady("a", "gate0");
        assertThat(kube.get("configmaps", "child").text("data.key")).isEqualTo("0");

        kube.patch("configmaps", "gate1", "{data: {open: 'yes'}}");

        kube.await("configmaps", "child", map -> map.text("data.key").equals("2"));
    }

    @Test
    void readyWhenAfterItsUseIsAnError() {
        run((widget, pass) -> {
            Child<V1ConfigMap> first = pass.apply("first", data("1"));
            pass.after(first).apply("second", data("1"));
            first.readyWhen("an address", map -> false);
        });
        widget("a", "{}");

        assertThat(awaitNotReady("a", "Call readyWhen before").text("reason")).isEqualTo("TerminalError");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void expiredJobStaysGoneUntilItsDeclarationChanges(boolean goneBeforeAnyPassSawItEnd) {
        Reconciler<Widget> logic = (widget, pass) -> pass.after(
                        pass.apply(expiring("once", widget.spec().text(), 0)))
                .apply("next", data("1"));
        App first = run(logic);
        widget("a", "{text: one}");
        awaitNotReady("a", "not completed");
        CountDownLatch busy = new CountDownLatch(goneBeforeAnyPassSawItEnd ? 1 : 0);
        script.logic = (widget, pass) -> {
            busy.await();
            logic.reconcile(widget, pass);
        };
        new WorkloadSimulator(kube).makeReady("jobs", "once");
        proxy.awaitSilence(QUIET);
        kube.delete("jobs", "once");
        proxy.awaitSilence(QUIET);
        busy.countDown();
        kube.awaitReady("widgets", "a");
        first.close();
        run(logic).nudge("a");
        assertThat(names("jobs")).isEmpty();
        assertThat(kube.get("widgets", "a").isReady()).isTrue();

        edit("a", "{text: two}");

        kube.await("jobs", "once");
    }

    @Test
    void failedJobStaysFailedUntilItsRecordIsRemoved() {
        run((widget, pass) -> pass.apply(expiring("once", "app", 0)));
        widget("a", "{}");
        new WorkloadSimulator(kube).failJob("once");
        awaitNotReady("a", "has failed");
        kube.delete("jobs", "once");
        awaitNotReady("a", "remove the annotation script.job.reckon.dev/once");
        assertThat(names("jobs")).isEmpty();

        annotate("a", "script.job.reckon.dev/once", "null");

        kube.await("jobs", "once");
    }

    @Test
    void jobThatIsDeletedUnfinishedRunsAgainButOneThatMayHaveEndedUnseenDoesNot() {
        Reconciler<Widget> logic = (widget, pass) -> pass.apply(expiring("once", "app", 0));
        App first = run(logic);
        widget("a", "{}");
        awaitNotReady("a", "not completed");
        String uid = kube.get("jobs", "once").uid();
        kube.delete("jobs", "once");
        kube.await("jobs", "once", job -> !job.uid().equals(uid));
        settle();
        first.close();
        kube.delete("jobs", "once");

        run(logic);

        awaitNotReady("a", "its outcome is unknown");
        assertThat(names("jobs")).isEmpty();
    }

    @Test
    void workloadDoesNotRestartWhileItsInputIsMissing() {
        run((widget, pass) ->
                pass.restartingOn(pass.apply("settings", data("1"))).apply(Manifests.deployment("web", "")));
        widget("a", "{}");
        Json template = kube.await("deployments", "web").at("spec.template");
        proxy.always(request -> request.is("patch", "configmaps")).fail(403);

        kube.delete("configmaps", "settings");

        awaitNotReady("a", "refuses");
        assertThat(kube.get("deployments", "web").at("spec.template"))
                .isEqualTo(template)
                .matches(same -> same.toJson().contains("restart-on"));
    }

    @Test
    void jobRunsOnceInAnotherNamespaceAndNothingGoesIntoADeclaredOneThatIsAnothers() {
        Kube elsewhere = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + elsewhere.namespace());
        Tenants operator = new Tenants();
        operator.logic = (widget, pass) -> {
            pass.with(widget.spec().count() > 0 ? ChildOption.ADOPT : ChildOption.RETAIN)
                    .apply(elsewhere.namespace(), new V1Namespace());
            pass.runOnce(
                    new Ref(elsewhere.namespace(), "seed"),
                    () -> Resources.fromJson(Resources.toJson(Manifests.job("seed", "app")), V1Job.class));
        };
        App app = start(operator);
        widget("a", "{}");
        awaitNotReady("a", "does not belong");
        assertThat(elsewhere.list("jobs")).isEmpty();
        edit("a", "{count: 1}");
        new WorkloadSimulator(elsewhere).makeReady("jobs", "seed");
        kube.awaitReady("widgets", "a");

        elsewhere.delete("jobs", "seed");

        proxy.awaitSilence(QUIET);
        app.nudge("a");
        assertThat(elsewhere.list("jobs")).isEmpty();
    }

    @Operator(
            owns = {V1Namespace.class, V1Job.class},
            confineChildren = false)
    static class Tenants extends Scripted<Widget> {}
}
