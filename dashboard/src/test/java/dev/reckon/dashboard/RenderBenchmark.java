package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.view.State;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Times pages over HTTP with 10,000 resources. Its name keeps it out of the test run; the manual has its command. */
class RenderBenchmark {
    private static final int RESOURCES = 10_000;
    private static final int WARM_UP = 50;
    private static final int SAMPLES = 200;

    @Test
    void renderWithTenThousandResources() {
        try (Host host = Host.start()) {
            Scenes.fill(host.ledger, Instant.now());
            for (int i = host.ledger.resources().size(); i < RESOURCES; i++) {
                Row row = new Row("Page", "team-" + i % 100, "page-" + i).conflicts(i * 31 % 97);
                host.ledger.put(i % 20 == 0 ? row.state(State.WAITING, "Waiting for ConfigMap page-" + i) : row);
            }
            System.out.printf("%-55s %8s %8s %8s%n", "milliseconds", "first", "median", "p99");
            for (String path : List.of(
                    "/reckon",
                    "/reckon/resources",
                    "/reckon/resources?q=page&sort=conflicts&page=100",
                    "/reckon" + Scenes.DATABASE,
                    "/reckon/api/resources?size=1000")) {
                double[] millis = new double[WARM_UP + SAMPLES];
                Arrays.setAll(millis, i -> time(host, path));
                Arrays.sort(millis, WARM_UP, millis.length);
                System.out.printf(
                        "%-55s %8.1f %8.1f %8.1f%n",
                        path, millis[0], millis[WARM_UP + SAMPLES / 2], millis[WARM_UP + SAMPLES * 99 / 100 - 1]);
            }
        }
    }

    private static double time(Host host, String path) {
        long start = System.nanoTime();
        assertThat(host.get(path).status()).isEqualTo(200);
        return (System.nanoTime() - start) / 1e6;
    }
}
