package dev.reckon.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The packaged app, run as a plan. */
record PlanRun(int exitCode, String out, String err) {
    static PlanRun of(Path kubeconfig, String... arguments) throws IOException, InterruptedException {
        Path err = Files.createTempFile(Files.createDirectories(Path.of("target", "programs")), "plan", ".log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/sample-app.jar",
                "--reckon.kubeconfig=" + kubeconfig,
                "--server.address=127.0.0.1"));
        command.addAll(List.of(arguments));
        Process process =
                new ProcessBuilder(command).redirectError(err.toFile()).start();
        try {
            CompletableFuture<Process> unused = process.onExit()
                    .orTimeout(5, TimeUnit.MINUTES)
                    .whenComplete((same, late) -> process.toHandle().destroyForcibly());
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            int exitCode = process.waitFor();
            // Only a slow run reports its progress.
            return new PlanRun(exitCode, out, Files.readString(err).replaceAll("(?m)^Planned \\d+ of .*\\R", ""));
        } finally {
            process.destroyForcibly();
        }
    }
}
