package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Json;
import java.io.IOException;
import java.time.Duration;

/** What a pass of one small WorkerPool costs, alone and with other pools' Pods in the cache. */
final class ManyPods extends Scale {
    private static final int LARGEST_POOL = 500;

    private final int others;

    ManyPods(Options options) {
        super(options);
        others = 10 * options.pages();
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            lab.create(Lab.SAMPLES + "workerpools", 1, i -> pool("probe", 10));
            try (Run run = lab.start(Contender.RECKON, "pool", "alone", "1g")) {
                awaitPools(lab, run);
                add("alone", cpuPerPass(lab, run));
                lab.create(
                        Lab.SAMPLES + "workerpools",
                        (others + LARGEST_POOL - 1) / LARGEST_POOL,
                        i -> pool("other-" + i, Math.min(LARGEST_POOL, others - i * LARGEST_POOL)));
                awaitPools(lab, run);
            }
            // A new JVM, because making those Pods has warmed the old one.
            try (Run run = lab.start(Contender.RECKON, "pool", "crowded", "1g")) {
                awaitPools(lab, run);
                add("crowded", cpuPerPass(lab, run));
            }
        }
    }

    private double cpuPerPass(Lab lab, Run run) {
        // Twice as many passes come first, so that what is measured is not mostly the compiler.
        touch(lab, run, 2 * options.pages());
        double passes = run.passes();
        run.settle();
        double before = run.cpuMillis();
        touch(lab, run, options.pages());
        return (run.cpuMillis() - before) / (run.passes() - passes);
    }

    private static void touch(Lab lab, Run run, int times) {
        for (int i = 0; i < times; i++) {
            lab.kube()
                    .patch(
                            "workerpools",
                            "probe",
                            "{\"metadata\":{\"annotations\":{\"touch\":\"" + System.nanoTime() + "\"}}}");
        }
        run.settle();
    }

    private static void awaitPools(Lab lab, Run run) {
        run.await(
                "ready pools",
                Duration.ofSeconds(1),
                () -> lab.kube().list("workerpools").stream().allMatch(Json::isReady));
        run.settle();
    }

    private static String pool(String name, int replicas) {
        return Lab.sample("WorkerPool", name, "{\"replicas\":" + replicas + ",\"image\":\"worker\"}");
    }

    @Override
    void report() {
        row("CPU per pass of a pool of 10", figures.text("alone", 3, "ms"), "", "");
        row(
                "with " + count(others) + " other Pods cached",
                figures.text("crowded", 3, "ms"),
                "the same: ≤ 1.2 ×",
                Table.ratio(figures.median("crowded"), figures.median("alone"), 1.2));
    }
}
