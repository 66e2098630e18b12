package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** 50 N Pages in a heap of 512 MB. */
final class MostPages extends Scale {
    private static final String HEAP = "512m";

    MostPages(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        int pages = 50 * options.pages();
        try (Lab lab = new Lab(options, name)) {
            Pages.create(lab, 0, pages);
            try (Run run = lab.start(options.reckon(), "page", "cold", HEAP)) {
                add("time", Pages.awaitReady(lab, run, run.audit(), pages) / 1000);
                add("resident", run.residentBytes() / (1 << 20));
                add("heap", run.liveHeap() / 1e6);
            }
            try (Run run = lab.start(options.reckon(), "page", "restart", HEAP)) {
                run.await("a pass for each Page", Duration.ofSeconds(2), () -> run.passes() >= pages);
                add(
                        "restart",
                        run.audit()
                                .calls(call -> call.isContenders() && call.isWrite())
                                .size());
            }
        }
    }

    @Override
    void report() {
        row(count(50 * options.pages()) + " Pages, first write to all Ready", figures.text("time", 0, "s"), "", "");
        row("resident memory", figures.text("resident", 0, "MB"), "", "");
        row("live heap", "heap", 0, "MB", 512);
        row("writes after a restart", "restart", 0, "", 0);
    }
}
