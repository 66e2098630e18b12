package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** Waves of Pages that are made, become ready and are deleted, never under the same name twice. */
final class Churn extends Scale {
    private static final int STAGES = 5;
    private static final int WAVES_PER_STAGE = 5;

    Churn(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        int pages = options.pages();
        try (Lab lab = new Lab(options, name);
                Run run = lab.start(Contender.RECKON, "page", "churn", "256m")) {
            for (int wave = 1; wave <= STAGES * WAVES_PER_STAGE; wave++) {
                Audit audit = lab.audit();
                Pages.create(lab, wave * pages, pages);
                run.await("a wave's status writes", Duration.ofMillis(100), () -> audit.statusWrites() >= pages);
                lab.kube().request("DELETE", Pages.PATH, "");
                // What the garbage collector would do; this control plane has none.
                lab.kube().request("DELETE", Lab.CORE + "configmaps", "");
                if (wave % WAVES_PER_STAGE == 0) {
                    add("series " + wave / WAVES_PER_STAGE, run.series());
                    run.settle();
                    add("heap " + wave / WAVES_PER_STAGE, run.liveHeap() / 1e6);
                }
            }
        }
    }

    @Override
    void report() {
        for (int stage = 1; stage <= STAGES; stage++) {
            boolean last = stage == STAGES;
            row(
                    "live heap after " + count(stage * WAVES_PER_STAGE * options.pages()) + " creates and deletes",
                    figures.text("heap " + stage, 2, "MB"),
                    last ? "flat: ≤ 1.05 × the first" : "",
                    last ? Table.ratio(figures.median("heap " + stage), figures.median("heap 1"), 1.05) : "");
        }
        row(
                "metric series, at the first of those and the last",
                figures.text("series 1", 0, "") + ", " + figures.text("series " + STAGES, 0, ""),
                "flat",
                "");
    }
}
