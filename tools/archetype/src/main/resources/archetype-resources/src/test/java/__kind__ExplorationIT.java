package ${package};

import dev.reckon.testkit.EditExploration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Makes up edits from the CRD, and fails on leaks, loops, lost data and needless restarts. */
class ${kind}ExplorationIT {
    @Test
    void survivesGeneratedEdits() throws IOException {
        EditExploration.of(Files.readString(Path.of("example.yaml")), ${kind}Operator.class).run();
    }
}
