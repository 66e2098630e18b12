package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Ten times the Pages in a small heap, and an edit that must not queue behind them after a restart. */
final class ManyPages extends Scale {
    private static final String HEAP = "256m";

    private final int few;
    private final int many;

    ManyPages(Options options) {
        // Or the idle start would still hold soft references that a busy JVM has dropped, and be no base for the heap.
        super(options.withJvmFlag("-XX:SoftRefLRUPolicyMSPerMB=0"));
        few = options.pages();
        many = 10 * few;
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name + "-few")) {
            coldStart(lab, few);
        }
        try (Lab lab = new Lab(options, name + "-many")) {
            coldStart(lab, many);
            editAfterRestart(lab);
        }
    }

    private void coldStart(Lab lab, int pages) throws IOException {
        Pages.Idle idle = Pages.Idle.measure(lab, options.reckon(), HEAP);
        Pages.create(lab, 0, pages);
        try (Run run = lab.start(options.reckon(), "page", "cold", HEAP)) {
            add("time " + pages, Pages.awaitReady(lab, run, run.audit(), pages) / pages);
            add("resident " + pages, run.residentBytes() / (1 << 20));
            add("heap " + pages, (run.liveHeap() - idle.heap()) / pages / 1000);
        }
    }

    private void editAfterRestart(Lab lab) throws IOException {
        try (Run run = lab.start(options.reckon(), "page", "restart", HEAP)) {
            // The first scrape is slow, and the backlog would drain meanwhile.
            CompletableFuture<Void> warm = CompletableFuture.runAsync(
                    () -> run.await("its metrics", Duration.ofMillis(50), () -> !Double.isNaN(run.passes())));
            // Once both watches are open, the lists are done: the backlog is whole, and the edit is news.
            run.await(
                    "its watches",
                    Duration.ofMillis(10),
                    () -> isWatching(run, "pages") && isWatching(run, "configmaps"));
            add("edit", Pages.edit(lab, run, many - 1));
            warm.join();
            add("backlog", Math.max(0, many - run.passes()));
        }
    }

    private static boolean isWatching(Run run, String resource) {
        return !run.audit()
                .calls(call -> call.has("watch") && call.names("resource", resource))
                .isEmpty();
    }

    @Override
    void report() {
        compare("time", "ms");
        compare("heap", "KB");
        row("resident memory at " + count(many), figures.text("resident " + many, 0, "MB"), "", "");
        row("edit to Ready, just after a restart", figures.text("edit", 0, "ms"), "", "");
        row(
                "passes still queued then, at least",
                figures.text("backlog", 0, ""),
                "more than 0",
                figures.median("backlog") > 0 ? "met" : "**not shown**");
    }

    private void compare(String figure, String unit) {
        row(figure + " per Page at " + count(few), figures.text(figure + " " + few, 2, unit), "", "");
        row(
                figure + " per Page at " + count(many),
                figures.text(figure + " " + many, 2, unit),
                "≤ 1.2 ×",
                Table.ratio(figures.median(figure + " " + many), figures.median(figure + " " + few), 1.2));
    }
}
