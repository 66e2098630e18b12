package dev.reckon.benchmark.runner;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One life of a contender's JVM, observed from outside. */
final class Run implements AutoCloseable {
    private static final int WORKERS = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(40);
    private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");

    private final Audit audit;
    private final Path log;
    private final Path histogram;
    private final int port;
    private final Process process;
    private final Instant started;

    Run(
            Options options,
            Contender contender,
            String sample,
            String name,
            String heap,
            Path kubeconfig,
            Audit audit,
            String... arguments)
            throws IOException {
        this.audit = audit;
        log = options.results().resolve(name + ".log");
        histogram = options.results().resolve(name + ".histogram");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> flags = new ArrayList<>(List.of("-Xmx" + heap, "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"));
        options.jvmFlags().forEach(flag -> flags.add(flag.replace("{name}", name)));
        List<String> command = new ArrayList<>(
                contender.isShipped()
                        ? List.of(ShippedRuntime.script(options, contender).toString())
                        : java(options, contender, flags));
        if (contender.isReckon()) {
            command.addAll(
                    List.of("--sample=" + sample, "--reckon.kubeconfig=" + kubeconfig, "--reckon.workers=" + WORKERS));

            command.addAll(List.of(arguments));
        } else {
            command.addAll(List.of(kubeconfig.toString(), "" + WORKERS));
        }
        command.addAll(List.of("--server.address=127.0.0.1", "--server.port=" + port));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(options.results().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // Nothing in the environment may lead a contender to another cluster, or through a proxy.
        builder.environment()
                .keySet()
                .removeIf(key -> key.toUpperCase(Locale.ROOT).matches("KUBE.*|.*_PROXY"));
        builder.environment().put("KUBECONFIG", kubeconfig.toString());
        builder.environment().put("JAVA_OPTS", String.join(" ", flags));
        started = Instant.now();
        process = builder.start();
    }

    private static List<String> java(Options options, Contender contender, List<String> flags) throws IOException {
        Path built = options.home().resolve(contender.module).resolve("target");
        String classpath = (contender.isReckon() ? sampleClasses(options) + File.pathSeparator : "")
                + built.resolve("classes")
                + File.pathSeparator
                + Files.readString(built.resolve("classpath"));
        List<String> command = new ArrayList<>(List.of(JDK.resolve("java").toString()));
        command.addAll(flags);
        command.addAll(List.of("-cp", classpath, contender.mainClass));
        return command;
    }

    /** Waits for the readiness probe to pass, and returns the time since the start of the process. */
    double awaitProbe() {
        await("its readiness", Duration.ofMillis(25), () -> !Double.isNaN(get("health/readiness", lines -> 0)));
        return Duration.between(started, Instant.now()).toMillis();
    }

    /** From the start of the process to the arrival of its first write. */
    double startUpMillis() {
        return Duration.between(started, Call.firstArrival(audit.calls(call -> call.isContenders() && call.isWrite())))
                .toMillis();
    }

    /** The resident set, mapped files included. It needs Linux. */
    double residentBytes() {
        return memory("VmRSS");
    }

    /** The most that it has had resident so far. */
    double peakResidentBytes() {
        return memory("VmHWM");
    }

    private double memory(String field) {
        return read(Path.of("/proc", "" + process.pid(), "status"))
                .lines()
                .filter(line -> line.startsWith(field))
                .mapToDouble(line -> 1024.0 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    static Path sampleClasses(Options options) {
        return options.home().resolve("../../sample-app/target/classes").normalize();
    }

    /** The requests since this JVM was started. */
    Audit audit() {
        return audit;
    }

    void await(String what, Duration every, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (!process.isAlive()) {
                throw new IllegalStateException("The contender ended before " + what + ". See " + log);
            } else if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException(
                        "Waited " + PATIENCE.toMinutes() + " minutes for " + what + ". See " + log);
            }
            LockSupport.parkNanos(every.toNanos());
        }
    }

    /** Waits until it has started and then used next to no CPU for over a second, which outlasts any sync poll. */
    void settle() {
        await("its start", Duration.ofMillis(200), () -> {
            String output = read(log);
            // A client's threads can keep the JVM alive after its main thread has failed.
            if (output.contains("Exception in thread \"main\"")) {
                throw new IllegalStateException("The contender failed to start. See " + log);
            }
            return output.contains("CONTENDER STARTED") || output.contains("Started SampleApplication");
        });
        await("it to come to rest", Duration.ZERO, () -> {
            double before = cpuMillis();
            LockSupport.parkNanos(Duration.ofMillis(1500).toNanos());
            return cpuMillis() - before <= 30;
        });
    }

    /** User and system time of all threads, the compilers' and the collector's included. */
    double cpuMillis() {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("The contender has ended. See " + log))
                .toMillis();
    }

    /** The bytes that survive a full collection. The last class histogram is kept beside the log. */
    double liveHeap() {
        // The serial collector leaves some dead objects in place, except at every fourth full collection.
        try {
            Path commands = Files.writeString(log.resolveSibling("jcmd.txt"), "GC.class_histogram\n".repeat(4));
            new ProcessBuilder(JDK.resolve("jcmd").toString(), "" + process.pid(), "-f", commands.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(histogram.toFile())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run jcmd. Use a JDK, not a JRE.", e);
        }
        return read(histogram)
                .lines()
                .filter(line -> line.startsWith("Total"))
                .mapToDouble(Run::lastNumber)
                .min()
                .orElseThrow(() -> new IllegalStateException("jcmd gave no histogram. See " + histogram));
    }

    /** Counts the entries of a folder under /proc, so it needs Linux. */
    int threads() throws IOException {
        return count("task", entry -> true);
    }

    int sockets() throws IOException {
        return count("fd", entry -> {
            try {
                return Files.readSymbolicLink(entry).toString().startsWith("socket:");
            } catch (IOException closedMeanwhile) {
                return false;
            }
        });
    }

    boolean hasLogged(String text) {
        return read(log).contains(text);
    }

    private int count(String folder, Predicate<Path> matches) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc", "" + process.pid(), folder))) {
            return (int) entries.filter(matches).count();
        }
    }

    /** Reckon's count of passes; NaN while its metrics are not served. */
    double passes() {
        return get(
                "prometheus",
                lines -> lines.filter(line -> line.startsWith("reckon_reconciles_total"))
                        .mapToDouble(Run::lastNumber)
                        .sum());
    }

    /** How many series Reckon exports. */
    double series() {
        return get(
                "prometheus",
                lines -> lines.filter(line -> line.startsWith("reckon_")).count());
    }

    /** Returns NaN while an endpoint of the actuator is not served, or is down. */
    private double get(String endpoint, ToDoubleFunction<Stream<String>> summary) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create("http://127.0.0.1:" + port + "/actuator/" + endpoint)
                            .toURL()
                            .openConnection(Proxy.NO_PROXY);
            connection.setReadTimeout(60_000);
            if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAVAILABLE) {
                return Double.NaN;
            }
            try (InputStream body = connection.getInputStream()) {
                return summary.applyAsDouble(new String(body.readAllBytes(), StandardCharsets.UTF_8).lines());
            }
        } catch (ConnectException e) {
            return Double.NaN;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read /actuator/" + endpoint + ". See " + log, e);
        }
    }

    /** Asks first, so that a flight recording is written. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 60, TimeUnit.SECONDS).join().destroyForcibly();
    }

    private static double lastNumber(String line) {
        return Double.parseDouble(line.substring(line.stripTrailing().lastIndexOf(' ')));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
