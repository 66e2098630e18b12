package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Reconciler;
import dev.reckon.testkit.WorkloadSimulator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Staged restarts with no setting. The sample app's {@code StagedRestartsIT} takes them through failures. */
class RestartsIT extends OnACluster {
    private static Reconciler<Widget> version(String argument) {
        return (widget, pass) -> pass.apply(Manifests.deployment(widget.name(), "args: [" + argument + "]"));
    }

    private long restarted() {
        return kube.list("deployments").stream()
                .filter(each -> each.text("spec").contains("second"))
                .count();
    }

    @Test
    void newVersionRestartsFiveResourcesAtOnce() {
        try (WorkloadSimulator unused = new WorkloadSimulator(kube).automatic();
                App app = run(version("first"))) {
            IntStream.range(0, 7).forEach(i -> widget("w" + i, "{}"));
            names("widgets").forEach(name -> kube.awaitReady("widgets", name));
            assertThat(app.overview().restarts().restarting()).isEmpty();
        }

        App app = run(version("second"));
        eventually(() -> assertThat(app.overview().restarts().queued()).isEqualTo(2));
        proxy.awaitSilence(QUIET);
        assertThat(restarted()).isEqualTo(5);

        closing(new WorkloadSimulator(kube)).automatic();
        eventually(() -> assertThat(restarted()).isEqualTo(7));
    }

    @Test
    void placeIsHeldOnlyByAResourceThatTheRestartHasBroken() {
        properties.put("reckon.restarts.max-concurrent", 1);
        WorkloadSimulator nodes = closing(new WorkloadSimulator(kube));
        Function<String, Reconciler<Widget>> waitingVersion = argument -> (widget, pass) -> {
            version(argument).reconcile(widget, pass);
            if (isAnnotated(widget, "stuck")) {
                pass.waitFor("something else");
            }
        };
        try (App unused = run(waitingVersion.apply("first"))) {
            for (String name : List.of("w0", "w1", "w2")) {
                widget(name, "{}");
                nodes.makeReady("deployments", name);
                kube.awaitReady("widgets", name);
                annotate(name, "stuck", "'yes'");
                awaitNotReady(name, "something else");
            }
        }
        App app = run(waitingVersion.apply("second"));
        Supplier<String> holder =
                () -> app.overview().restarts().restarting().get(0).name();
        eventually(() -> assertThat(app.overview().restarts().queued()).isEqualTo(2));
        eventually(() -> assertThat(restarted()).isEqualTo(1));

        nodes.makeReady("deployments", holder.get());
        eventually(() -> assertThat(restarted()).isEqualTo(2));

        annotate(holder.get(), "reckon.dev/paused", "'true'");
        eventually(() -> assertThat(restarted()).isEqualTo(3));
    }
}
