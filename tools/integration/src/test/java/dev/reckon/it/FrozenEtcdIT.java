package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.internal.history.Overview;
import dev.reckon.testkit.ControlPlane;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** With etcd frozen, the API server keeps its watches open and answers no request. */
class FrozenEtcdIT extends OnACluster {
    @Override
    ControlPlane plane() {
        return closing(ControlPlane.start());
    }

    private static ProcessHandle process(String argument) {
        return ProcessHandle.current()
                .descendants()
                .filter(each -> !each.info().command().orElse("sh").endsWith("sh")
                        && each.info().commandLine().orElse("").contains(argument))
                .findFirst()
                .orElseThrow();
    }

    private void signalEtcd(String signal) throws Exception {
        String server = process("--secure-port=" + plane.url().getPort())
                .info()
                .commandLine()
                .orElseThrow();
        ProcessHandle etcd = process("--listen-client-urls=" + server.replaceFirst(".*--etcd-servers=(\\S+).*", "$1"));
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + etcd.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Test
    void requestsFailAndNobodyLeads() throws Exception {
        properties.putAll(Map.of(
                "reckon.leader-election.enabled",
                true,
                "reckon.leader-election.lease-name",
                "ours",
                "reckon.leader-election.lease-duration",
                "4s",
                "reckon.leader-election.renew-deadline",
                "3s",
                "reckon.leader-election.retry-period",
                "500ms"));
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");

        signalEtcd("STOP");
        try {
            eventually(() -> {
                Overview overview = app.overview();
                assertThat(overview.ready()).isFalse();
                assertThat(overview.leader()).isFalse();
                assertThat(overview.leaderPod()).isNull();
            });
            // An event or a bookmark that gets through must not make it look well again.
            await().during(Duration.ofSeconds(2)).until(() -> !app.overview().ready());
        } finally {
            signalEtcd("CONT");
        }

        eventually(
                () -> assertThat(app.overview()).matches(overview -> overview.ready() && overview.leaderPod() != null));
    }
}
