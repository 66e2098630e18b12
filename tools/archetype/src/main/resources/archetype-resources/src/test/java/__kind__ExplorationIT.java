package ${package};

import dev.reckon.Resources;
import dev.reckon.testkit.EditExploration;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Makes up edits from the CRD, and fails on leaks, loops, lost data and needless restarts. */
class ${kind}ExplorationIT {
    @Test
    void survivesGeneratedEdits() {
        EditExploration.of(Resources.readFile(Path.of("example.yaml")), ${kind}Operator.class).run();
    }
}
