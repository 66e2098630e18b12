package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.view.State;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.EtcdBackup;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cluster goes back in time under a running operator. */
class EtcdRestoreIT extends OnACluster {
    @Override
    ControlPlane plane() {
        return closing(ControlPlane.start());
    }

    @Test
    void cachesStartAfreshAndTheRestoredStateIsReconciled(@TempDir Path folder) {
        widget("a", "{text: old}");
        EtcdBackup backup = EtcdBackup.take(plane, folder);
        App app = run(OnACluster::page);
        for (int i = 0; i < 200; i++) {
            edit("a", "{text: new" + i + "}");
        }
        readyWidget("lost", "{text: x}");

        backup.restore();

        kube.withTimeout(Duration.ofMinutes(1))
                .await("configmaps", "a", map -> map.text("data.key").equals("old"));
        app.awaitEntry("lost", view -> view.state() == State.DELETED);
        assertThat(kube.awaitReady("widgets", "a").text("status.echo")).isEqualTo("old");
        assertThat(logs.warnings("went back")).isNotEmpty();
        assertThat(kube.find("configmaps", "lost")).isEmpty();
    }
}
