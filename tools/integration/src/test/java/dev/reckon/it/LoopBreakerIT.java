package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.Untyped;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Writes that do not settle are slowed down and explained. */
class LoopBreakerIT extends OnACluster {
    /** Runs a rival's move again and again, until it is closed. */
    private AutoCloseable constantly(Runnable move) {
        ScheduledExecutorService rival = Executors.newSingleThreadScheduledExecutor();
        Future<?> moves = rival.scheduleWithFixedDelay(move, 0, 30, TimeUnit.MILLISECONDS);
        return closing(() -> {
            assertThat(moves.isCancelled() || !moves.isDone())
                    .as("the rival is still at it")
                    .isTrue();
            moves.cancel(false);
            rival.shutdown();
            assertThat(rival.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
        });
    }

    private Loop awaitLoop(App app) {
        return app.awaitEntry("a", view -> view.state() == State.LOOPING)
                .resource()
                .loop();
    }

    @Test
    void fightIsSlowedNamedOnceAndMendedWhenItEnds() throws Exception {
        App app = run(OnACluster::page);
        readyWidget("a", "{text: ours}");
        proxy.clearRequests();
        AutoCloseable fight = constantly(() -> kube.as("rival").patch("configmaps", "a", "{data: {key: theirs}}"));
        Loop loop = awaitLoop(app);
        await().during(Duration.ofSeconds(15))
                .atMost(Duration.ofSeconds(30))
                .until(() -> proxy.writes().size() <= 30);
        fight.close();

        assertThat(List.of(loop.type(), loop.field(), loop.rival()))
                .containsExactly(Loop.Type.FIGHT, "data.key", "rival");
        assertThat(logs.warnings(namespace)).singleElement().asString().contains("data.key", "\"rival\"");
        assertThat(app.count("reckon.loops", "type", "fight")).isEqualTo(1);
        assertThat(kube.list("events")).anyMatch(event -> event.text("reason").equals("LoopDetected"));
        kube.withTimeout(Duration.ofSeconds(60))
                .await("configmaps", "a", map -> map.text("data.key").equals("ours"));
    }

    @Test
    void fightOverTheOwnSpecIsFoundAndARealEditEndsTheHold() {
        script.logic = (widget, pass) ->
                widget.spec(new Widget.Spec("ours", widget.spec().count(), null, null));
        // Time stands still, so no hold can run out by itself.
        App app = start(script, new Clocks(Clock.systemUTC(), () -> 1));
        readyWidget("a", "{}");
        while (app.entry("a").resource().loop() == null) {
            long passes = app.entry("a").resource().reconciles();
            kube.as("gitops").patch("widgets", "a", "{spec: {text: theirs}}");
            app.awaitEntry("a", view -> view.reconciles() > passes || view.loop() != null);
            settle();
        }
        Loop loop = awaitLoop(app);
        assertThat(loop.field() + " " + loop.rival()).isEqualTo("spec.text gitops");
        kube.as("gitops").patch("widgets", "a", "{spec: {text: theirs}}");
        proxy.assertSilent(QUIET);

        edit("a", "{count: 1}");

        kube.await("widgets", "a", widget -> widget.text("spec.text").equals("ours"));
        app.awaitEntry("a", view -> view.state() == State.READY && view.loop() == null);
    }

    @Test
    void unstableOutputIsNamed() {
        App app = run((widget, pass) -> pass.apply(Untyped.parse(
                Manifests.workload("Deployment", "w", "", "env: [{name: NOW, value: 't" + System.nanoTime() + "'}]"))));
        closing(new WorkloadSimulator(kube).automatic());
        widget("a", "{}");
        Loop loop = awaitLoop(app);

        assertThat(loop.type()).isEqualTo(Loop.Type.UNSTABLE);
        assertThat(loop.field()).isEqualTo("spec.template.spec.containers[0].env[0].value");
    }

    @Test
    void burstsOfEditsAndOfInputsAreNoLoop() {
        configMap("input", "{key: '0'}");
        App app = run((widget, pass) -> pass.apply(
                "copy",
                data(widget.spec().count()
                        + pass.require(V1ConfigMap.class, "input").getData().get("key"))));
        readyWidget("a", "{}");
        for (int i = 1; i <= 20; i++) {
            edit("a", "{count: " + i % 2 + "}");
            kube.awaitReady("widgets", "a");
        }
        for (int i = 1; i <= 20; i++) {
            String expected = "0" + configMap("input", "{key: '" + i + "'}").text("data.key");
            kube.await("configmaps", "copy", map -> map.text("data.key").equals(expected));
        }

        assertThat(app.count("reckon.loops")).isZero();
    }

    @Test
    void requestThatAUserSetsAgainAndAgainIsNoFight() {
        App app = run((widget, pass) -> widget.annotation("refresh", null));
        readyWidget("a", "{}");

        for (int i = 0; i < 7; i++) {
            proxy.awaitSilence(Duration.ofMillis(700));
            annotate("a", "refresh", "now");
            kube.await("widgets", "a", widget -> !widget.has("metadata.annotations.refresh"));
        }

        assertThat(app.count("reckon.loops")).isZero();
    }
}
