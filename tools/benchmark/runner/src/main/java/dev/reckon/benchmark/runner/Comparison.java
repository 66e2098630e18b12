package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The Page workload for each contender in turn. */
final class Comparison {
    private static final String HEAP = "1g";
    private static final int EDITS = 100;

    private final Options options;
    private final Figures figures;

    Comparison(Options options, Figures figures) {
        this.options = options;
        this.figures = figures;
    }

    static String run(Options options) throws IOException {
        Comparison comparison = new Comparison(options, new Figures());
        List<Contender> order = new ArrayList<>(options.contenders());
        for (Contender contender : order) {
            if (contender.isShipped()) {
                ShippedRuntime.prepare(options, contender);
            }
        }
        for (int round = 1; round <= options.runs(); round++) {
            for (Contender contender : order) {
                String name = "pages-" + contender.id() + "-" + round;
                System.err.println(name);
                try (Lab lab = new Lab(options, name)) {
                    comparison.measure(lab, contender);
                }
            }
            // Each round starts with another, so that a drift in the machine's speed favours none.
            Collections.rotate(order, -1);
        }
        return comparison.table().markdown() + "\n" + comparison.targets().markdown();
    }

    private void measure(Lab lab, Contender contender) throws IOException {
        int pages = options.pages();
        Pages.Idle idle = Pages.Idle.measure(lab, contender, HEAP);
        Pages.create(lab, 0, pages);
        try (Run run = lab.start(contender, "page", "cold", HEAP)) {
            add(contender, "server", Pages.serverCpu(lab, run, run.audit(), pages));
            double time = Pages.awaitReady(lab, run, run.audit(), pages);
            add(contender, "time", time / 1000);
            add(contender, "cpu", (run.cpuMillis() - idle.cpuMillis()) / pages);
            add(contender, "requests", (run.audit().work().size() - idle.requests()) / (double) pages);
            add(contender, "whole", (run.startUpMillis() + time) / 1000);
            add(contender, "resident", run.residentBytes() / (1 << 20));
            System.err.println("  " + run.audit().tally());
            if (contender == Contender.BARE) {
                return;
            }
            add(contender, "ready", idle.readyMillis() / 1000);
            add(contender, "heap", (run.liveHeap() - idle.heap()) / pages / 1000);
            Figures edits = new Figures();
            for (int index = 0; index < Math.min(EDITS, pages); index++) {
                edits.add("edit", Pages.edit(lab, run, index));
            }
            add(contender, "edit", edits.median("edit"));
            run.settle();
            measureWarm(lab, run, contender);
        }
        try (Run run = lab.start(contender, "page", "restart", HEAP)) {
            run.settle();
            add(contender, "restart", run.audit().work().size() - idle.requests());
            System.err.println("  " + run.audit().tally());
        }
    }

    /** As many Pages again, created while the contender runs, whose code is compiled by now. */
    private void measureWarm(Lab lab, Run run, Contender contender) {
        int pages = options.pages();
        Audit audit = lab.audit();
        double before = run.cpuMillis();
        Pages.create(lab, pages, pages);
        run.await(pages + " more status writes", Duration.ofMillis(250), () -> audit.statusWrites() >= pages);
        run.settle();
        add(
                contender,
                "warm time",
                Call.millis(
                                audit.calls(call -> call.isContenders() && call.isWrite()),
                                audit.calls(Call::isStatusWrite))
                        / 1000);
        add(contender, "warm cpu", (run.cpuMillis() - before) / pages);
    }

    private void add(Contender contender, String figure, double value) {
        System.err.println("  " + figure + " " + Figures.number(value, 2));
        figures.add(contender.id() + " " + figure, value);
    }

    Table table() {
        List<String> headings = new ArrayList<>(List.of(""));
        options.contenders().forEach(contender -> headings.add(contender.title));
        Table table = new Table(headings);
        table.add(row("start to ready", "ready", 1, "s"));
        table.add(row("start to all Pages Ready", "whole", 1, "s"));
        table.add(row("first write to all Ready", "time", 1, "s"));
        table.add(row("operator CPU per Page", "cpu", 2, "ms"));
        table.add(row("API server CPU per Page", "server", 2, "ms"));
        table.add(row("resident memory", "resident", 0, "MB"));
        table.add(row("live heap per Page", "heap", 2, "KB"));
        table.add(row("requests per new Page", "requests", 3, ""));
        table.add(row("requests after a restart", "restart", 0, ""));
        table.add(row("edit to Ready, median", "edit", 1, "ms"));
        table.add(row("warm: first write to all Ready", "warm time", 1, "s"));
        table.add(row("warm: operator CPU per Page", "warm cpu", 2, "ms"));
        return table;
    }

    Table targets() {
        Table table = new Table(List.of("", "at most", "result"));
        table.add(ratio("reckon-shipped time", "bare time", 1.15));
        table.add(ratio("reckon-shipped cpu", "official cpu", 0.45));
        table.add(ratio("reckon-shipped ready", "official ready", 0.25));
        table.add(limit("reckon-shipped resident", 150));
        table.add(ratio("reckon time", "official time", 1.05));
        table.add(ratio("reckon cpu", "official cpu", 1));
        table.add(ratio("reckon warm cpu", "official warm cpu", 1.2));
        table.add(ratio("reckon server", "official server", 1.1));
        table.add(ratio("reckon heap", "official heap", 0.6));
        table.add(limit("reckon requests", 3));
        table.add(limit("reckon restart", 0));
        return table;
    }

    private List<String> ratio(String figure, String base, double most) {
        return List.of(
                figure + " ÷ " + base,
                Figures.number(most, 2),
                Table.ratio(figures.median(figure), figures.median(base), most));
    }

    private List<String> limit(String figure, int most) {
        return List.of(figure, "" + most, Table.verdict(figures.median(figure), most));
    }

    private List<String> row(String title, String figure, int decimals, String unit) {
        List<String> cells = new ArrayList<>(List.of(title));
        options.contenders()
                .forEach(contender -> cells.add(figures.text(contender.id() + " " + figure, decimals, unit)));
        return cells;
    }
}
