package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.util.Base64;
import java.util.Random;

/** Whether others' Secrets take heap from an operator that owns Secrets, through its watch or through its list. */
final class UnrelatedSecrets extends Scale {
    private static final int SIZE = 100_000;
    private static final double NOISE_KB = 500;

    UnrelatedSecrets(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            try (Run run = lab.start(Contender.RECKON, "database", "cold", "1g")) {
                DatabaseRestart.settle(lab, run, 1);
            }
            double without;
            try (Run run = lab.start(Contender.RECKON, "database", "watching", "1g")) {
                run.settle();
                without = run.liveHeap();
                createSecrets(lab);
                run.settle();
                add("watched", (run.liveHeap() - without) / 1000);
            }
            try (Run run = lab.start(Contender.RECKON, "database", "restart", "1g")) {
                run.settle();
                add("listed", (run.liveHeap() - without) / 1000);
            }
        }
    }

    private void createSecrets(Lab lab) {
        byte[] value = new byte[SIZE];
        new Random(1).nextBytes(value);
        String data = Base64.getEncoder().encodeToString(value);
        lab.create(
                Lab.CORE + "secrets",
                options.pages(),
                i -> "{\"metadata\":{\"name\":\"unrelated-" + i + "\"},\"data\":{\"value\":\"" + data + "\"}}");
    }

    @Override
    void report() {
        String target = "none: ≤ " + Figures.number(NOISE_KB, 0) + " KB";
        row(
                "heap added by " + count(options.pages()) + " Secrets of 100 KB",
                figures.text("watched", 0, "KB"),
                target,
                Table.verdict(figures.median("watched"), NOISE_KB));
        row(
                "the same after a restart",
                figures.text("listed", 0, "KB"),
                target,
                Table.verdict(figures.median("listed"), NOISE_KB));
    }
}
