package dev.reckon.sample.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A child process whose output goes to a file under {@code target}. */
record Program(Process process, Path log) implements AutoCloseable {
    // Long enough to download a control plane or Prometheus.
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    static Program start(List<String> command, Map<String, String> environment) throws IOException {
        Path log = Files.createTempFile(Files.createDirectories(Path.of("target", "programs")), "", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        return new Program(builder.start(), log);
    }

    /** Runs a command to its end. */
    static Program run(List<String> command) throws IOException, InterruptedException {
        try (Program program = start(command, Map.of())) {
            program.process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return program;
        }
    }

    boolean succeeded() {
        return process.exitValue() == 0;
    }

    String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    MatchResult awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || pattern.matcher(output()).find());
        assertThat(output()).containsPattern(pattern);
        return pattern.matcher(output()).results().findFirst().orElseThrow();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
