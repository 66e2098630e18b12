package dev.reckon.sample.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.sample.Http;
import dev.reckon.sample.Installed;
import dev.reckon.sample.Program;
import dev.reckon.testkit.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Prometheus on loopback, from PATH or else from conda-forge, with the shipped alert rules. */
record Prometheus(Program program, String url) implements AutoCloseable {
    static final Path MONITORING = Path.of("..", "deploy", "monitoring").toAbsolutePath();

    static Prometheus scrape(String target, Path folder) throws IOException, InterruptedException {
        Path config = Files.writeString(
                folder.resolve("prometheus.yaml"), """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs:
                  - job_name: sample
                    honor_labels: true
                    metrics_path: /actuator/prometheus
                    static_configs: [{targets: ['%s']}]
                """.formatted(MONITORING.resolve("alerts.yaml"), target));
        String executable = Installed.program("prometheus", "prometheus");
        String address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        Program program = Program.start(
                List.of(
                        executable,
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address),
                Map.of());
        program.awaitOutput("Server is ready to receive web requests");
        return new Prometheus(program, "http://" + address);
    }

    /** Returns the series of an instant query that hold a number. */
    List<Json> query(String expression) {
        return Http.json(url + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
                .list("data.result")
                .stream()
                .filter(series -> !series.list("value").get(1).text("").equals("NaN"))
                .toList();
    }

    List<Json> rules() {
        return Http.json(url + "/api/v1/rules").list("data.groups").stream()
                .flatMap(group -> group.list("rules").stream())
                .toList();
    }

    @Override
    public void close() {
        program.close();
    }
}
