package ${package};

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import dev.reckon.testkit.WorkloadSimulator;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The application on a real API server. */
@ReckonTest
class ${kind}OperatorIT {
    @Test
    void makesItsConfigMapAndPrunesIt(Kube kube, WorkloadSimulator nodes) {
        // The test's cluster has no nodes. This reports any Pods as ready, and any claims as bound.
        nodes.automatic();
        kube.apply(Resources.readFile(Path.of("example.yaml")));
        kube.awaitReady(${kind}.class, "first");
        assertThat(kube.get("configmaps", "first").text("data.title")).isEqualTo("Novels");

        kube.patch("${kind}", "first", "{spec: {size: 0}}");
        kube.awaitGone("configmaps", "first");
    }
}
