package dev.reckon.sample.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.reckon.sample.Http;
import dev.reckon.sample.Program;
import dev.reckon.testkit.Json;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
        String executable = locate();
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

    /** Finds the program. Without it, the calling test is skipped, or fails if {@code CI=true}. */
    private static String locate() throws IOException, InterruptedException {
        Optional<Path> installed = onPath("prometheus");
        if (installed.isPresent()) {
            return installed.get().toString();
        }
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        Path home = Path.of(cache, "reckon", "prometheus");
        Path fetched = home.resolve("bin").resolve("prometheus");
        Optional<Path> conda = Stream.of("micromamba", "mamba", "conda")
                .flatMap(tool -> onPath(tool).stream())
                .findFirst();
        String attempt = "";
        if (!Files.isExecutable(fetched) && conda.isPresent()) {
            attempt = Program.run(List.of(
                            conda.get().toString(),
                            "create",
                            "--yes",
                            "--prefix=" + home,
                            "--override-channels",
                            "--channel=conda-forge",
                            "prometheus"))
                    .output();
        }
        if (Files.isExecutable(fetched)) {
            return fetched.toString();
        }
        String message = "There is no prometheus. Put it on PATH (on Debian: apt-get install prometheus), or put"
                + " micromamba there to have it fetched from conda-forge.\n" + attempt;
        if ("true".equals(System.getenv("CI"))) {
            throw new IllegalStateException(message);
        }
        System.err.println(message);
        return abort(message);
    }

    private static Optional<Path> onPath(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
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
