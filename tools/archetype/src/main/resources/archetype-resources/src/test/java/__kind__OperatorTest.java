package ${package};

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.testing.OnePass;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** One pass with no server, which also fills in no defaults. */
class ${kind}OperatorTest {
    @Test
    void declaresAConfigMap() {
        String example = Resources.readFile(Path.of("example.yaml"));

        var result = OnePass.of(new ${kind}Operator(), Resources.fromJson(example, ${kind}.class)).run();

        assertThat(result.declared()).containsExactly("ConfigMap first");
        assertThat(result.primary().status().size()).isEqualTo(2);
    }
}
