package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.internal.support.Clocks;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loops that run through several objects are slowed down, and work that only looks like one is not. */
class FeedbackIT extends OnACluster {
    @Operator(writes = Widget.class)
    static class Breeder extends Scripted<Widget> {}

    @Operator(writes = V1ConfigMap.class)
    static class Editor extends Scripted<Widget> {}

    private void assertSlowedAndReported(App app) {
        // It takes some hundred passes, and more on a busy machine, where a late event counts as news.
        await().atMost(Duration.ofMinutes(3)).until(() -> app.count("reckon.loops") > 0);
        proxy.awaitSilence(
                Duration.ofMillis(800),
                request -> request.isWrite() && !request.resource().equals("events"));
        proxy.clearRequests();
        await().during(Duration.ofSeconds(4)).until(() -> proxy.writes().size() <= 6);
        assertThat(awaitEvent("LoopDetected")).contains("own writes");
    }

    @Test
    void resourcesThatWakeEachOtherWithATimestamp() {
        App app = run((widget, pass) -> widget.status(new Widget.Status(
                "t" + System.nanoTime(), pass.list(Widget.class).size())));
        IntStream.range(0, 5).forEach(i -> widget("w" + i, "{}"));

        assertSlowedAndReported(app);
    }

    @Test
    void resourcesThatEachCreateTheNext() {
        Breeder breeder = new Breeder();
        breeder.logic = (widget, pass) -> {
            String name = "w" + (Integer.parseInt(widget.name().substring(1)) + 1);
            if (pass.get(Widget.class, name).isEmpty()) {
                Widget next = new Widget();
                next.getMetadata().setName(name);
                pass.create(next);
            }
        };
        App app = start(breeder);
        widget("w0", "{}");

        assertSlowedAndReported(app);
    }

    @Test
    void childWithANewNameOnEveryPass() {
        App app = run((widget, pass) -> {
            String name = "p" + System.nanoTime();
            pass.apply(name, pod(null));
            // A kubelet that lagged behind the passes would bring news, and not be part of a loop.
            kube.patchStatus("pods", name, "{status: {phase: Running}}");
            pass.requeueAfter(Duration.ofMinutes(5));
        });
        widget("a", "{}");

        assertSlowedAndReported(app);
    }

    @Test
    void resourcesThatEachStartManyPodsInTurnAreNotSlowed() {
        App app = run((widget, pass) -> {
            List<Child<V1Pod>> before = List.of();
            for (int i = 0; i < 40; i++) {
                before = List.of(pass.after(before).apply(widget.name() + "-" + i, pod(null)));
            }
        });
        closing(new WorkloadSimulator(kube).automatic());
        IntStream.range(0, 5).forEach(i -> widget("w" + i, "{}"));

        kube.withTimeout(Duration.ofMinutes(2))
                .awaitList("widgets", all -> all.stream().allMatch(Json::isReady));
        assertThat(app.count("reckon.loops")).isZero();
    }

    @Test
    void cursorInTheStatusIsNotSlowed() {
        script.logic = (widget, pass) -> {
            int done = widget.status() == null ? 0 : widget.status().count();
            if (done < 60) {
                widget.status(new Widget.Status("", done + 1));
                pass.requeueAfter(Duration.ZERO);
            }
        };
        // Time stands still, so whatever is delayed never happens.
        App app = start(script, new Clocks(Clock.systemUTC(), () -> 1));
        widget("a", "{}");

        kube.await("widgets", "a", found -> found.number("status.count") == 60);
        assertThat(app.count("reckon.loops")).isZero();
    }

    @Test
    void twoPrimariesThatFightAreNamed() {
        configMap("shared", "{key: none}");
        Editor editor = new Editor();
        editor.logic = (widget, pass) ->
                pass.update(pass.require(V1ConfigMap.class, "shared"), map -> map.putDataItem("key", widget.name()));
        start(editor);
        widget("a", "{}");
        widget("b", "{}");

        assertThat(awaitEvent("LoopDetected"))
                .containsPattern("The pass for Widget " + namespace + "/[ab] keeps reverting data.key");
    }

    @Test
    void stepsThatATimerPacesAreNeitherProbedNorSlowed() {
        App app = run((widget, pass) -> {
            widget.status(new Widget.Status(
                    "t" + System.nanoTime(),
                    widget.status() == null ? 1 : widget.status().count() + 1));
            pass.requeueAfter(Duration.ofMillis(100));
        });
        widget("a", "{}");

        eventually(() -> assertThat(script.passes.get()).isGreaterThan(20));
        assertThat(app.count("reckon.requeues", "reason", "probe") + app.count("reckon.loops"))
                .isZero();
    }

    @Test
    void heartbeatUnderABurstOfInputsIsNotProbedAndDelaysNoRepair() {
        configMap("input", "{key: '0'}");
        // Time stands still, so whatever is delayed never happens.
        script.logic = (widget, pass) -> {
            pass.apply(
                    "copy",
                    data(pass.require(V1ConfigMap.class, "input").getData().get("key")));
            widget.status(new Widget.Status("t" + System.nanoTime(), 0));
            pass.requeueAfter(Duration.ofSeconds(2));
        };
        App app = start(script, new Clocks(Clock.systemUTC(), () -> 1));
        readyWidget("a", "{}");
        for (int i = 1; i <= 12; i++) {
            String expected = configMap("input", "{key: '" + i + "'}").text("data.key");
            kube.await("configmaps", "copy", map -> map.text("data.key").equals(expected));
        }
        kube.delete("configmaps", "copy");

        kube.await("configmaps", "copy");
        assertThat(app.count("reckon.requeues", "reason", "probe") + app.count("reckon.loops"))
                .isZero();
    }

    @Test
    void recreatedCopyOfABusyInputIsNoFight() {
        configMap("input", "{key: '0'}");
        App app = run((widget, pass) -> pass.with(ChildOption.RECREATE)
                .apply(
                        "copy",
                        data(pass.require(V1ConfigMap.class, "input").getData().get("key"))
                                .immutable(true)));
        readyWidget("a", "{}");
        for (int i = 1; i <= 10; i++) {
            String expected = configMap("input", "{key: '" + i + "'}").text("data.key");
            kube.await("configmaps", "copy", map -> map.text("data.key").equals(expected));
        }

        assertThat(app.count("reckon.loops")).isZero();
    }
}
