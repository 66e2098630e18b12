package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.TerminalException;
import dev.reckon.testkit.Json;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What a pass of a stateful service has to leave for the next one. */
class CheckpointIT extends OnACluster {
    @Operator(keepsSpec = true)
    static class Keeping extends Scripted<Widget> {}

    @Test
    void checkpointIsStoredUnderItsOwnGenerationAlthoughAnEditOvertakesThePass() {
        List<Json> stored = new CopyOnWriteArrayList<>();
        List<String> seen = new CopyOnWriteArrayList<>();
        run((widget, pass) -> {
            seen.add(widget.status() == null ? "none" : widget.status().echo());
            if (widget.spec().count() == 1) {
                edit("a", "{count: 2}");
                widget.status(new Widget.Status("switched", 0));
                pass.checkpoint();
                stored.add(kube.get("widgets", "a"));
                widget.status(new Widget.Status("lost with the pass", 0));
            }
        });
        readyWidget("a", "{}");

        edit("a", "{count: 1}");

        kube.await("widgets", "a", widget -> widget.isReady() && widget.number("status.observedGeneration") == 3);
        assertThat(seen).last().isEqualTo("switched");
        assertThat(stored).singleElement().satisfies(widget -> {
            assertThat(widget.number("status.observedGeneration")).isEqualTo(2);
            assertThat(widget.condition("Ready").text("status")).isEqualTo("False");
        });
    }

    @Test
    void passGoesOnFromItsCheckpointAndAFailureKeepsIt() {
        App app = run((widget, pass) -> {
            Widget.Status before = widget.status();
            widget.status(new Widget.Status("halfway", 0));
            pass.checkpoint();
            if (widget.spec().count() > 0) {
                throw new TerminalException("broken");
            }
            widget.status(before != null ? before : new Widget.Status("done", 0));
        });
        assertThat(readyWidget("a", "{}").text("status.echo")).isEqualTo("done");
        app.nudge("a");
        assertThat(kube.get("widgets", "a").text("status.echo")).isEqualTo("done");

        edit("a", "{count: 1}");

        awaitNotReady("a", "broken");
        assertThat(kube.get("widgets", "a").text("status.echo")).isEqualTo("halfway");
    }

    @Test
    void lastReadySpecSkipsASpecThatWasNeverReadyAndOutlastsARestartAndAReplace() {
        Keeping operator = new Keeping();
        operator.logic = (widget, pass) -> {
            Optional<Widget.Spec> before = pass.lastReadySpec();
            if (widget.spec().count() < before.map(Widget.Spec::count).orElse(0)) {
                throw new TerminalException("no downgrade from "
                        + before.orElseThrow().count() + " to " + widget.spec().count());
            }
        };
        App first = start(operator);
        readyWidget("a", "{count: 5}");
        edit("a", "{count: 3}");
        awaitNotReady("a", "from 5 to 3");
        first.close();

        kube.patch("widgets", "a", "{metadata: {annotations: null}, spec: {count: 4}}");
        start(operator);

        awaitNotReady("a", "from 5 to 4");
    }

    @Test
    void specThatIsTooLargeToKeepIsRefusedBeforeTheReconcilerRuns() {
        Keeping operator = new Keeping();
        start(operator);

        widget("a", "{text: " + "x".repeat(70_000) + "}");

        assertThat(awaitNotReady("a", "keepsSpec").text("message")).contains("65536", "ConfigMap");
        assertThat(operator.passes).hasValue(0);
    }

    @Test
    void specIsKeptOnlyForAReconcilerThatAsks() {
        run((widget, pass) -> pass.lastReadySpec());

        widget("a", "{}");

        awaitNotReady("a", "Add keepsSpec = true");
        assertThat(kube.get("widgets", "a").has("metadata.annotations")).isFalse();
    }
}
