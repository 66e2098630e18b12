package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Pruning;
import dev.reckon.Reconciler;
import dev.reckon.TerminalException;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reconciler that returns early must not lose its children. */
class EarlyReturnsIT extends OnACluster {
    @Operator(owns = V1ConfigMap.class, pruning = Pruning.NEVER)
    static class Keeping extends Scripted<Widget> {}

    @Operator
    static class Childless extends Scripted<Widget> {}

    private WorkloadSimulator nodes;

    @BeforeEach
    void simulateNodes() {
        nodes = closing(new WorkloadSimulator(kube));
    }

    private static void application(Pass pass) {
        pass.apply(Manifests.deployment("app", ""));
        pass.apply(Manifests.service("app"));
        pass.prune();
    }

    private static Reconciler<Widget> waitsForABuild() {
        return (widget, pass) -> {
            if (widget.spec().text().equals("unbuilt")) {
                pass.requeueAfter(Duration.ofHours(1));
                return;
            }
            application(pass);
        };
    }

    private List<Request> deletions() {
        return proxy.requests(request -> request.verb().equals("delete"));
    }

    @Test
    void returnAfterRequeueAfterKeepsWhatRunsAndIsNotReady() {
        nodes.automatic();
        runAsWritten(waitsForABuild());
        readyWidget("a", "{text: built}");

        edit("a", "{text: unbuilt}");

        awaitNotReady("a", "Deployment " + namespace + "/app");
        assertThat(awaitEvent("ChildLeftOut")).contains("pass.prune()");
        edit("a", "{text: built}");
        kube.awaitReady("widgets", "a");
        assertThat(deletions()).isEmpty();
    }

    @Test
    void returnAfterSettingADefaultKeepsTheChildrenAndGetsAnotherPass() {
        nodes.automatic();
        runAsWritten((widget, pass) -> {
            if (widget.spec().text() == null) {
                widget.spec(new Widget.Spec("default", 0, null, null));
                return;
            }
            pass.apply("text", data(widget.spec().text()));
            application(pass);
        });
        readyWidget("a", "{text: given}");

        edit("a", "{text: null}");

        kube.await("configmaps", "text", map -> map.text("data.key").equals("default"));
        kube.awaitReady("widgets", "a");
        assertThat(deletions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pass", "bean"})
    void childOfAnObjectThatStopsFittingItsClassStaysAndTheObjectIsNamed(String via) {
        AtomicReference<App> app = new AtomicReference<>();
        app.set(runAsWritten((widget, pass) -> {
            if (widget.name().equals("a")) {
                (via.equals("pass") ? pass : app.get().cluster())
                        .list(Widget.class)
                        .forEach(each -> pass.apply("for-" + each.name(), data("1")));
                pass.prune();
            }
        }));
        readyWidget("b", "{count: 1}");
        readyWidget("a", "{}");
        kube.await("configmaps", "for-b");

        edit("b", "{count: many}");
        awaitNotReady("b", "count");
        app.get().nudge("a");

        awaitNotReady("a", "Widget " + namespace + "/b");
        assertThat(deletions()).isEmpty();
        kube.delete("widgets", "b");
        eventually(() -> {
            app.get().nudge("a");
            assertThat(names("configmaps")).containsExactly("for-a");
        });
    }

    @Test
    void forgottenCallLeavesTheChildAndShowsTheCure() {
        App app = runAsWritten((widget, pass) -> pass.apply(widget.spec().text(), data("1")));
        readyWidget("a", "{text: one}");

        edit("a", "{text: two}");

        assertThat(awaitEvent("ChildLeftOut")).contains("one", "Call pass.prune()");
        kube.awaitReady("widgets", "a");
        eventually(() -> assertThat(childMessage(app, "a", "one")).contains("Call pass.prune()"));
        assertThat(names("configmaps")).containsExactly("one", "two");
    }

    @Test
    void callPrunesAlthoughThePassWaitsButNotIfItFails() {
        runAsWritten((widget, pass) -> {
            pass.apply(widget.spec().text(), data("1"));
            pass.prune();
            pass.waitFor("something else");
            if (widget.spec().count() > 0) {
                throw new TerminalException("broken");
            }
        });
        widget("a", "{text: one}");
        kube.await("configmaps", "one");

        edit("a", "{text: two, count: 1}");
        awaitNotReady("a", "broken");
        assertThat(deletions()).isEmpty();

        edit("a", "{count: 0}");
        kube.awaitGone("configmaps", "one");
    }

    @Test
    void renamedWorkloadStaysUntilItsSuccessorIsReady() {
        App app = runAsWritten((widget, pass) -> {
            pass.apply(Manifests.deployment(widget.spec().text(), ""));
            pass.prune();
        });
        widget("a", "{text: blue}");
        kube.await("deployments", "blue");

        edit("a", "{text: green}");
        awaitNotReady("a", "green");
        app.nudge("a");
        assertThat(childMessage(app, "a", "blue")).contains("green", "may be meant to replace it");

        nodes.makeReady("deployments", "green");
        kube.awaitGone("deployments", "blue");
    }

    @Test
    void returnForAPauseInTheSpecKeepsTheChildren() {
        nodes.automatic();
        runAsWritten((widget, pass) -> {
            if (widget.spec().text().equals("paused")) {
                return;
            }
            application(pass);
        });
        readyWidget("a", "{text: running}");

        edit("a", "{text: paused}");

        assertThat(awaitEvent("ChildLeftOut")).contains("Call pass.prune()");
        kube.awaitReady("widgets", "a");
        assertThat(deletions()).isEmpty();
    }

    @Test
    void reconcilerThatNeverPrunesKeepsItsLeftoversWithNoWarningAndMayNotAsk() {
        Keeping operator = new Keeping();
        operator.prunes = false;
        operator.logic = (widget, pass) -> pass.apply(widget.spec().text(), data("1"));
        App app = start(operator);
        readyWidget("a", "{text: one}");

        edit("a", "{text: two}");
        kube.awaitReady("widgets", "a");
        eventually(() -> assertThat(childMessage(app, "a", "one")).contains("Pruning.NEVER"));
        proxy.awaitSilence(QUIET);
        assertThat(kube.list("events")).noneMatch(event -> event.text("type").equals("Warning"));

        operator.prunes = true;
        edit("a", "{text: three}");
        awaitNotReady("a", "Remove one of the two");
        assertThat(names("configmaps")).containsExactly("one", "three", "two");
    }

    @Test
    void reconcilerThatOwnsNothingChangesItsSpecInOnePassWithNoCall() {
        Childless operator = new Childless();
        operator.prunes = false;
        operator.logic = (widget, pass) -> widget.spec(new Widget.Spec("default", 0, null, null));
        start(operator);

        readyWidget("a", "{}");

        proxy.awaitSilence(QUIET);
        assertThat(operator.passes).hasValue(1);
    }

    @Test
    void editThatLeavesNoChildIsCarriedOutAlthoughItsFirstPassFailsAndTheOperatorRestarts() {
        AtomicBoolean down = new AtomicBoolean(true);
        App first = run((widget, pass) -> {
            if (widget.spec().count() > 0) {
                pass.apply("child", data("1"));
            } else if (down.get()) {
                throw new IOException("cannot unregister");
            }
        });
        readyWidget("a", "{count: 1}");
        edit("a", "{count: 0}");
        assertThat(awaitNotReady("a", "cannot unregister").number("observedGeneration"))
                .isEqualTo(2);
        first.close();

        down.set(false);
        start(script);

        kube.awaitGone("configmaps", "child");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void podsThatLostTheirLabelsAreFoundAlthoughTheFirstPassesArePaused() {
        App first = run(OnACluster::pool);
        readyWidget("a", "{count: 2}");
        first.close();
        names("pods").forEach(pod -> kube.patch("pods", pod, "{metadata: {labels: null}}"));
        annotate("a", "reckon.dev/paused", "'true'");
        start(script);
        kube.await("widgets", "a", widget -> widget.condition("Paused").exists());

        annotate("a", "reckon.dev/paused", "null");

        kube.await("widgets", "a", widget -> !widget.condition("Paused").exists());
        assertThat(kube.list("pods")).hasSize(2).allMatch(pod -> pod.has("metadata.labels"));
    }

    @Test
    void conditionThatInferredPruningLeftIsRemoved() {
        widget("a", "{}");
        kube.patchStatus(
                "widgets",
                "a",
                "{status: {conditions: [{type: ChildrenKept, status: 'True', reason: PassDidNothing}]}}");

        start(script);

        assertThat(kube.awaitReady("widgets", "a").list("status.conditions")).hasSize(1);
    }
}
