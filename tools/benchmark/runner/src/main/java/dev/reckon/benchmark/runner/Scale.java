package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.util.List;

/** A scenario for Reckon alone. It is measured once in each run, and then reports its medians. */
abstract class Scale {
    final Options options;
    final Figures figures = new Figures();
    private final Table table = new Table(List.of("", "Reckon", "target", "result"));

    Scale(Options options) {
        this.options = options;
    }

    static Table run(Options options, String name) throws IOException {
        Scale scenario = switch (name) {
            case "database" -> new DatabaseRestart(options);
            case "large" -> new ManyPages(options);
            case "pool" -> new ManyPods(options);
            case "secrets" -> new UnrelatedSecrets(options);
            case "churn" -> new Churn(options);
            case "edits" -> new ManyEdits(options);
            case "names" -> new ManyNames(options);
            case "namespaces" -> new ManyNamespaces(options);
            case "relist" -> new LargeObjects(options);
            case "search" -> new PoolsAfterRestart(options);
            case "quota" -> new FullQuota(options);
            case "flood" -> new Flood(options);
            case "routes" -> new ManyRoutes(options);
            case "clusters" -> new ManyClusters(options);
            case "most" -> new MostPages(options);
            default -> throw new IllegalArgumentException(name);
        };
        for (int round = 1; round <= options.runs(); round++) {
            System.err.println(name + "-" + round);
            scenario.measure(name + "-" + round);
        }
        scenario.report();
        return scenario.table;
    }

    /** Runs once, and names its files after the given prefix. */
    abstract void measure(String name) throws IOException;

    abstract void report();

    final void add(String figure, double value) {
        System.err.println("  " + figure + " " + Figures.number(value, 2));
        figures.add(figure, value);
    }

    final void row(String title, String value, String target, String result) {
        table.add(List.of(title, value, target, result));
    }

    /** Adds the row of a figure that has a limit. */
    final void row(String title, String figure, int decimals, String unit, double most) {
        row(
                title,
                figures.text(figure, decimals, unit),
                ("≤ " + Figures.number(most, 0) + " " + unit).strip(),
                Table.verdict(figures.median(figure), most));
    }

    static String count(int count) {
        return Figures.number(count, 0);
    }
}
