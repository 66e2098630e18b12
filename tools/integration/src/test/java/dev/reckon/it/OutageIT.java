package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The API server is killed and returns. It runs alone, since it counts every warning in the JVM. */
@Isolated
class OutageIT extends OnACluster {
    @Override
    ControlPlane plane() {
        return closing(ControlPlane.start());
    }

    @Test
    void operatorWorksAgainSoonAfterWithOneWarning() {
        properties.put("reckon.kubeconfig", plane.kubeconfig().toString());
        App app = run((widget, pass) -> {
            pool(widget, pass);

            pass.require(V1ConfigMap.class, "input");
        });
        configMap("input", "{}");
        readyWidget("a", "{count: 1}");
        assertThat(logs.warnings("")).as("a normal start").isEmpty();

        plane.killApiServer();
        eventually(() -> assertThat(app.isReady()).isFalse());
        assertThat(app.isLive()).isTrue();
        assertThat(app.overview().problems()).singleElement().asString().contains("does not answer");
        plane.startApiServer();
        edit("a", "{count: 2}");

        kube.awaitReady("widgets", "a");
        eventually(() -> assertThat(app.isReady()).isTrue());
        assertThat(kube.list("pods")).hasSize(2);
        assertThat(logs.warnings("")).singleElement().asString().startsWith("WARN");
    }
}
