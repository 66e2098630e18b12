package ${package};

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.testing.OnePass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** One pass with no server, which also fills in no defaults. */
class ${kind}OperatorTest {
    @Test
    void declaresAConfigMap() throws IOException {
        String example = Files.readString(Path.of("example.yaml")) + "  size: 2\n";

        var result = OnePass.of(new ${kind}Operator(), Resources.fromJson(example, ${kind}.class)).run();

        assertThat(result.declared()).containsExactly("ConfigMap first");
        assertThat(result.primary().status().size()).isEqualTo(2);
    }
}
