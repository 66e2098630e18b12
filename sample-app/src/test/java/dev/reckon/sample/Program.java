package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A child process whose output goes to a file under {@code target}. */
public record Program(Process process, Path log) implements AutoCloseable {
    // Long enough to download a control plane or Prometheus.
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    public static Program start(List<String> command, Map<String, String> environment) throws IOException {
        return start(Path.of("."), command, environment);
    }

    static Program start(Path folder, List<String> command, Map<String, String> environment) throws IOException {
        Path log = Files.createTempFile(Files.createDirectories(Path.of("target", "programs")), "", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        // The optimising compiler would only cost a short build time.
        builder.directory(folder.toFile()).environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        builder.environment().putAll(environment);
        return new Program(builder.start(), log);
    }

    /** Starts a Spring Boot jar on this JVM's Java. Any web server takes a free loopback port. */
    public static Program startJar(Path jar, Path kubeconfig, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                jar.toString(),
                "--server.address=127.0.0.1",
                "--server.port=0"));
        command.addAll(List.of(arguments));
        return start(command, Map.of("KUBECONFIG", kubeconfig.toString()));
    }

    /** Runs a command to its end. */
    public static Program run(List<String> command) throws IOException, InterruptedException {
        return run(Path.of("."), command);
    }

    static Program run(Path folder, List<String> command) throws IOException, InterruptedException {
        try (Program program = start(folder, command, Map.of())) {
            program.process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return program;
        }
    }

    public boolean succeeded() {
        return process.exitValue() == 0;
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public MatchResult awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || pattern.matcher(output()).find());
        assertThat(output()).containsPattern(pattern);
        return pattern.matcher(output()).results().findFirst().orElseThrow();
    }

    /** Waits for the web server of a {@linkplain #startJar jar}, and returns its address. */
    public String awaitUrl() {
        return "http://127.0.0.1:"
                + awaitOutput("Tomcat started on port (\\d+)").group(1);
    }

    @Override
    public void close() {
        // Maven forks the application. A control plane's watchdog ends that plane's own processes.
        process.children()
                .filter(child -> child.info().command().orElse("").endsWith("java"))
                .forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
