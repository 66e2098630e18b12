package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Runs the chosen scenarios. Progress goes to standard error, and the tables to standard output. */
final class Benchmark {
    private Benchmark() {}

    /** Takes the benchmark's folder, then options. */
    public static void main(String[] args) throws IOException {
        Options options;
        try {
            options = Options.parse(Path.of(args[0]), List.of(args).subList(1, args.length));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
            return;
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        Path file = Files.createDirectories(options.results()).resolve("results.md");
        StringBuilder report = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d Pages, median (range) of %d runs. Java %s, %d cores, %s %s. Extra JVM flags: %s.%n",
                options.pages(),
                options.runs(),
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                options.jvmFlags().isEmpty() ? "none" : String.join(" ", options.jvmFlags())));
        for (String scenario : options.scenarios()) {
            String tables = scenario.equals("pages")
                    ? Comparison.run(options)
                    : Scale.run(options, scenario).markdown();
            report.append("\n### ").append(scenario).append("\n\n").append(tables);
            // After each scenario, so that a later failure loses nothing.
            Files.writeString(file, report);
        }
        System.out.println(report);
    }
}
