package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Some programs and their folder, none of which outlives the JVM. */
final class Processes implements AutoCloseable {
    // The JVM's end closes this script's input, however it ends. That also comes after all shutdown hooks, so an
    // operator in the same JVM can still reach the server while it stops.
    private static final String WATCHDOG = """
            trap '' INT HUP TERM
            while read -r line; do pids=$line; done
            [ -z "$pids" ] || kill -9 $pids
            rm -rf "$1" || { sleep 1; rm -rf "$1"; }
            """;

    private final Path bin;
    private final Path folder;
    private final Map<String, Process> running = new LinkedHashMap<>();
    private final @Nullable Process watchdog;
    private boolean closed;

    Processes(Path bin, Path folder) throws IOException {
        this.bin = bin;
        this.folder = folder;
        if (Files.isExecutable(Path.of("/bin/sh"))) {
            watchdog = new ProcessBuilder("/bin/sh", "-c", WATCHDOG, "reckon-watchdog", folder.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD)
                    .start();
        } else {
            watchdog = null;
            Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        }
    }

    void start(String name, List<String> flags) {
        start(name, Binaries.program(bin, name), flags, Map.of());
    }

    synchronized Process start(String name, Path program, List<String> flags, Map<String, String> variables) {
        if (closed) {
            throw new IllegalStateException("This control plane is closed. Start a new one.");
        }
        List<String> command = new ArrayList<>(flags);
        command.add(0, program.toString());
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(name).toFile());
        // These would point the programs at the developer's own cluster, or override their flags.
        builder.environment().keySet().removeIf(key -> key.startsWith("KUBE") || key.startsWith("ETCD_"));
        if (System.getProperty("os.arch").equals("aarch64")) {
            builder.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64"); // etcd 3.4 refuses Arm otherwise
        }
        builder.environment().putAll(variables);
        try {
            Process process = builder.start();
            running.put(name, process);
            tellWatchdog();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run " + command.get(0), e);
        }
    }

    synchronized boolean isRunning(String name) {
        Process process = running.get(name);
        return process != null && process.isAlive();
    }

    synchronized void checkAlive() {
        running.forEach((name, process) -> {
            if (!process.isAlive()) {
                throw new IllegalStateException(
                        name + " exited with status " + process.exitValue() + ". " + logTail(name));
            }
        });
    }

    String logTail(String name) {
        return "Its log ends:\n" + Folders.tail(log(name));
    }

    synchronized void kill(String name) {
        Process process = running.remove(name);
        if (process != null) {
            process.destroyForcibly();
            tellWatchdog();
            process.onExit().join();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(running.keySet()).forEach(this::kill);
        Folders.delete(folder);
        if (watchdog != null) {
            watchdog.destroyForcibly().onExit().join();
        }
    }

    Path log(String name) {
        return folder.resolve(name + ".log");
    }

    private void tellWatchdog() {
        if (watchdog == null) {
            return;
        }
        String pids = running.values().stream()
                .filter(Process::isAlive)
                .map(process -> Long.toString(process.pid()))
                .collect(Collectors.joining(" ", "", "\n"));
        try {
            watchdog.getOutputStream().write(pids.getBytes(UTF_8));
            watchdog.getOutputStream().flush();
        } catch (IOException ignored) {
            // Someone killed the watchdog. Closing still ends everything.
        }
    }
}
