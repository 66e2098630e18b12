package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Reconciler;
import dev.reckon.testkit.WorkloadSimulator;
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
}
