package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.view.State;
import dev.reckon.testkit.Kube;
import org.junit.jupiter.api.Test;

/** Namespaces that a label chooses. */
class NamespaceSelectorIT extends OnACluster {
    private void label(Kube where, String value) {
        kube.patch("namespaces", where.namespace(), "{metadata: {labels: {watched-by: " + value + "}}}");
    }

    @Test
    void areFollowedWhileTheOperatorRunsAndLeftAsTheyAre() {
        properties.remove("reckon.namespaces");
        properties.put("reckon.namespace-selector", "watched-by=" + namespace);
        Kube other = kube.newNamespace();
        label(other, namespace);
        App app = run(OnACluster::pool);
        widget("a", "{count: 2}");
        other.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: b}, spec: {count: 1}}");
        other.awaitReady("widgets", "b");
        assertThat(kube.list("pods")).isEmpty();

        label(kube, namespace);
        kube.awaitReady("widgets", "a");
        label(kube, "null");
        app.awaitEntry("a", view -> view.state() == State.DELETED);
        eventually(() -> assertThat(proxy.openWatches("pods")).hasSize(1));
        edit("a", "{count: 3}");
        proxy.awaitSilence(QUIET);
        assertThat(kube.list("pods")).hasSize(2);

        label(kube, namespace);
        kube.awaitReady("widgets", "a");
        assertThat(requests("create", "pods")).hasSize(4);
        assertThat(proxy.requests(request -> request.resource().equals("pods")))
                .noneMatch(request -> request.namespace().isEmpty());
    }
}
