package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Resources;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.internal.view.ChildState;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** That a pass did not mention a child proves little. */
class PruningIT extends OnACluster {
    private void secret() {
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: input}}");
    }

    private void assertKept(App app, String child, String why) {
        eventually(() -> assertThat(app.entry("a").children())
                .anyMatch(view -> view.name().equals(child)
                        && view.status() == ChildState.LEFT_OVER
                        && view.message().contains(why)));
        assertThat(proxy.requests(request -> request.verb().equals("delete"))).isEmpty();
    }

    @Test
    void caughtRequireStillWaitsAndTheStatusOfTheCatchIsWritten() {
        secret();
        App app = run((widget, pass) -> {
            try {
                pass.require(V1Secret.class, "input");
                pass.with(ChildOption.PRUNE).apply("child", data("1"));
            } catch (Exception e) {
                widget.status(new Widget.Status("caught", 0));
            }
        });
        readyWidget("a", "{}");

        kube.delete("secrets", "input");

        assertThat(awaitNotReady("a", "input to exist").text("reason")).isEqualTo("Waiting");
        assertThat(kube.get("widgets", "a").text("status.echo")).isEqualTo("caught");
        assertKept(app, "child", "threw");
    }

    @Test
    void caughtRequestFailureIsRetried() {
        run((widget, pass) -> {
            try {
                pass.after(pass.apply("first", data(widget.spec().text()))).apply("second", data("1"));
            } catch (RuntimeException e) {
                widget.label("caught", "yes");
            }
        });
        readyWidget("a", "{text: one}");
        FaultRule outage =
                proxy.always(request -> request.is("patch", "configmaps")).fail(500);
        edit("a", "{text: two}");
        assertThat(awaitNotReady("a", "injected").text("reason")).isEqualTo("RequestFailed");
        outage.close();

        kube.awaitReady("widgets", "a");
        assertThat(requests("delete", "configmaps")).isEmpty();
    }

    @Test
    void exceptionsOfSuppliersPredicatesAndDeclarersCountToo() {
        run((widget, pass) -> {
            Child<V1ConfigMap> first = pass.apply("first", data("1"));
            try {
                switch (widget.spec().count()) {
                    case 1 ->
                        first.readyWhen("x", map -> map.getData().get("absent").isEmpty());
                    case 2 ->
                        pass.after(first).apply(V1ConfigMap.class, "other", () -> data("" + Integer.parseInt("nine")));
                    case 3 -> pass.with(ChildOption.ADOPT).after((Child<?>) null);
                    default -> {}
                }
                pass.apply("second", data("1"));
            } catch (RuntimeException e) {
                widget.label("caught", "yes");
            }
        });
        readyWidget("a", "{}");
        List<String> messages = List.of("NullPointerException", "NumberFormatException", "has not declared");
        for (int i = 0; i < messages.size(); i++) {
            edit("a", "{count: " + (i + 1) + "}");
            awaitNotReady("a", messages.get(i));
        }

        assertThat(names("configmaps")).contains("second");
    }

    @Test
    void returnAtAnUnreadyChildKeepsTheRestWithNoWarning() {
        App app = runAsWritten((widget, pass) -> {
            if (!pass.apply(Manifests.deployment(
                            "proxy", "args: ['" + widget.spec().count() + "']"))
                    .isReady()) {
                return;
            }
            pass.apply("database", data("1"));
            pass.prune();
        });
        widget("a", "{count: 0}");
        new WorkloadSimulator(kube).makeReady("deployments", "proxy");
        kube.await("configmaps", "database");

        edit("a", "{count: 1}");

        awaitNotReady("a", "generation 2");
        assertKept(app, "database", "Deployment " + namespace + "/proxy");
        assertThat(kube.list("events")).noneMatch(event -> event.text("reason").equals("ChildLeftOut"));
    }

    private static void pausable(Widget widget, Pass pass) {
        if (isAnnotated(widget, "paused")) {
            pass.event("Paused", "Nothing to do.");
            return;
        }
        for (int i = 0; i < widget.spec().count(); i++) {
            pass.apply("child" + i, data("1"));
        }
        pass.prune();
    }

    @Test
    void passThatReturnsAtOnceKeepsEverythingThroughEditsFailuresAndRestarts() {
        App first = runAsWritten(PruningIT::pausable);
        readyWidget("a", "{count: 2}");
        annotate("a", "paused", "'true'");
        assertKept(first, "child1", "did not call prune()");
        assertThat(kube.get("widgets", "a").isReady()).isTrue();
        script.logic = (widget, pass) -> {
            throw new TerminalException("broken");
        };
        edit("a", "{count: 5}");
        awaitNotReady("a", "broken");
        first.close();
        edit("a", "{count: 1}");
        App second = runAsWritten(PruningIT::pausable);
        assertKept(second, "child1", "did not call prune()");

        annotate("a", "paused", "null");

        kube.awaitGone("configmaps", "child1");
        assertThat(names("configmaps")).containsExactly("child0");
    }

    @Test
    void editThatLeavesNoChildPrunesAllInOrderAlsoAcrossARestart() {
        Reconciler<Widget> logic = (widget, pass) -> {
            if (widget.spec().count() > 0) {
                pass.after(pass.apply("first", data("1"))).apply("second", data("1"));
            }
        };
        App app = run(logic);
        readyWidget("a", "{count: 1}");
        kube.patch("configmaps", "second", "{metadata: {finalizers: [example.com/hold]}}");
        edit("a", "{count: 0}");
        kube.await("configmaps", "second", map -> map.has("metadata.deletionTimestamp"));
        settle();
        app.close();
        kube.patch("configmaps", "second", "{metadata: {finalizers: null}}");

        run(logic);

        kube.awaitGone("configmaps", "first");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void leftoverJobIsNamedOnceItsPodHasFailedToStartForSomeMinutes() {
        App app = run((widget, pass) -> pass.apply(Manifests.job(widget.spec().text(), "app")));
        Map<String, Instant> starts = new LinkedHashMap<>();
        starts.put("pulling", Instant.now());
        starts.put("mistyped", Instant.now().minusSeconds(600));
        widget("a", "{text: pulling}");
        starts.forEach((name, start) -> {
            edit("a", "{text: " + name + "}");
            kube.await("jobs", name);
            kube.patchStatus("jobs", name, "{status: {active: 1, ready: 0, startTime: '" + start + "'}}");
        });

        edit("a", "{text: right}");
        app.nudge("a");

        assertThat(kube.await(
                                "widgets",
                                "a",
                                found -> found.condition("Leftovers")
                                        .text("message")
                                        .contains("mistyped"))
                        .condition("Leftovers")
                        .text("message"))
                .contains("delete it by hand")
                .doesNotContain("pulling");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oldConfigStaysUntilTheRollOutEndsAlsoAcrossARestart(boolean supplied) {
        Reconciler<Widget> logic = (widget, pass) -> {
            Child<?> config = pass.apply("cfg-" + widget.spec().count(), data("1"));
            Child<?> backend = pass.apply("backend", data("1"))
                    .readyWhen("health", map -> !map.getData().containsKey("down"));
            Untyped web = Manifests.deployment("web", "args: [" + config.name() + "]");
            if (supplied) {
                pass.after(config, backend)
                        .apply(
                                V1Deployment.class,
                                "web",
                                () -> Resources.fromJson(Resources.toJson(web), V1Deployment.class));
            } else {
                pass.after(config, backend).apply(web);
            }
        };
        WorkloadSimulator nodes = new WorkloadSimulator(kube);
        App first = run(logic);
        widget("a", "{count: 1}");
        nodes.makeReady("deployments", "web");
        kube.awaitReady("widgets", "a");
        kube.patch("configmaps", "backend", "{data: {down: 'yes'}}");
        awaitNotReady("a", "it lacks health");
        edit("a", "{count: 2}");
        assertKept(first, "cfg-1", "Deployment " + namespace + "/web");
        assertThat(kube.get("deployments", "web").text("spec")).contains(supplied ? "cfg-1" : "cfg-2");
        first.close();
        edit("a", "{count: 3}");
        App second = run(logic);
        kube.patch("configmaps", "backend", "{data: {down: null}}");
        kube.await("deployments", "web", web -> web.text("spec").contains("cfg-3"));
        proxy.awaitSilence(QUIET);
        assertThat(second.entry("a").children()).anyMatch(view -> view.name().equals("cfg-1"));

        nodes.makeReady("deployments", "web");

        kube.awaitList("configmaps", all -> all.size() == 2);
        assertThat(names("configmaps")).containsExactly("backend", "cfg-3");
    }

    @Test
    void unrelatedCrashHoldsNothing() {
        run((widget, pass) -> {
            Child<?> web = pass.after(pass.apply("cfg", data("1"))).apply(Manifests.deployment("web", ""));
            if (widget.spec().count() < 1) {
                pass.apply(Manifests.service("spare"));
            }
            if (widget.spec().count() < 2 || web.isReady()) {
                pass.with(ChildOption.PRUNE).apply("expendable", data("1"));
            }
        });
        widget("a", "{count: 0}");
        kube.await("configmaps", "expendable");
        kube.patchStatus(
                "deployments",
                "web",
                "{status: {observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}}");
        awaitNotReady("a", "past its deadline");

        edit("a", "{count: 1}");
        kube.awaitGone("services", "spare");
        edit("a", "{count: 2}");
        kube.awaitGone("configmaps", "expendable");
    }

    @Test
    void everyDeletionIsAnnouncedWithItsReason() {
        run((widget, pass) -> pass.after(pass.apply("cfg-" + widget.spec().count(), data("1")))
                .with(ChildOption.RECREATE)
                .apply("fixed", data("" + widget.spec().count()).immutable(true)));
        readyWidget("a", "{count: 1}");
        edit("a", "{count: 2}");
        kube.awaitReady("widgets", "a");
        kube.delete("widgets", "a");

        assertThat(awaitEvent("Pruned")).contains("cfg-1", "no longer declared");
        assertThat(awaitEvent("Recreating")).contains("fixed", "immutable");
        assertThat(awaitEvent("TornDown")).contains("is being deleted");
        assertThat(logs.infos("ConfigMap " + namespace)).hasSize(4).allMatch(line -> line.contains("because"));
    }

    @Test
    void cleanUpThatSwallowsAnOutageRunsAgainButAMissingInputIsExpected() {
        TeardownIT.Hooked operator = new TeardownIT.Hooked();
        operator.hook = (widget, pass) -> {
            try {
                pass.require(V1Secret.class, "absent");
            } catch (RuntimeException e) {
                widget.label("caught", "yes");
            }
            try {
                pass.delete(data("1").metadata(new V1ObjectMeta().name("outside")));
            } catch (RuntimeException e) {
                widget.label("caught", "yes");
            }
        };
        configMap("outside", "{}");
        start(operator);
        readyWidget("a", "{}");
        proxy.once(request -> request.is("delete", "configmaps")).fail(500);

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(names("configmaps")).isEmpty();
    }

    @Test
    void childStaysUntilItsReplacementCanBeCreated() {
        App app = run((widget, pass) -> pass.after(
                        pass.apply(Manifests.job("seed-" + widget.spec().count(), "app")))
                .apply("web-" + widget.spec().count(), data("1")));
        WorkloadSimulator nodes = new WorkloadSimulator(kube);
        widget("a", "{count: 1}");
        nodes.makeReady("jobs", "seed-1");
        kube.awaitReady("widgets", "a");
        edit("a", "{count: 2}");
        assertKept(app, "web-1", "web-2 is not created yet");

        nodes.makeReady("jobs", "seed-2");

        kube.awaitGone("configmaps", "web-1");
    }
}
