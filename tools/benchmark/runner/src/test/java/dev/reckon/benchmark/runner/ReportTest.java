package dev.reckon.benchmark.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void targetsAreJudgedOnMedians() {
        Figures figures = new Figures();
        List.of(30.0, 9.0, 10.0).forEach(seconds -> figures.add("official time", seconds));
        List.of(8.0, 9.0).forEach(seconds -> figures.add("reckon time", seconds));
        figures.add("official cpu", 5);
        figures.add("reckon cpu", 5.2);
        figures.add("official heap", -1);
        figures.add("reckon heap", 2);

        Comparison comparison = new Comparison(options("-Dcontenders=reckon,official"), figures);

        assertThat(comparison.table().markdown().lines())
                .contains(
                        "| first write to all Ready | 10.0 s (9.0 to 30.0) | 8.5 s (8.0 to 9.0) |",
                        "| requests after a restart |  |  |");
        assertThat(comparison.targets().markdown().lines())
                .contains(
                        "| reckon time ÷ official time | 1.05 | 0.85 ×, met |",
                        "| reckon cpu ÷ official cpu | 1.00 | 1.04 ×, **missed** |",
                        "| reckon heap ÷ official heap | 0.60 | too few Pages to tell |",
                        "| reckon restart | 0 |  |");
    }

    @Test
    void optionsThatMavenLeavesEmptyKeepTheirDefaults() {
        Options options = options("-Dscenario=", "-Dpages=", "-DjvmFlags=-Da=b  -Xss1m");

        assertThat(options.scenarios()).containsExactly("pages");
        assertThat(options.pages()).isEqualTo(2000);
        assertThat(options.jvmFlags()).containsExactly("-Da=b", "-Xss1m");
    }

    @Test
    void wrongOptionsNameTheRightOnes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options("-Dpage=1"))
                .withMessageContaining("pages");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options("-Druns=0"))
                .withMessageContaining("Use 1 to");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options("-Dscenario=x"))
                .withMessageContaining("churn");
    }

    private static Options options(String... arguments) {
        return Options.parse(Path.of("."), List.of(arguments));
    }
}
