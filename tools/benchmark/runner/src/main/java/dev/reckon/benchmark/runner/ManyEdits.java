package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** Every Page is edited again and again, which leaves the old states of objects behind in the heap. */
final class ManyEdits extends Scale {
    private static final int ROUNDS = 10;
    private static final int BYTES = 4000;

    ManyEdits(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        int pages = options.pages();
        try (Lab lab = new Lab(options, name)) {
            Pages.create(lab, 0, pages);
            try (Run run = lab.start(options.reckon(), "page", "edits", "1g")) {
                Pages.awaitReady(lab, run, run.audit(), pages);
                for (int round = 1; round <= ROUNDS; round++) {
                    Audit audit = lab.audit();
                    for (int index = 0; index < pages; index++) {
                        String html = Pages.html(round + " " + index, BYTES);
                        lab.kube()
                                .request(
                                        "PATCH",
                                        Pages.PATH + "/" + Pages.name(index),
                                        "{\"spec\":{\"html\":\"" + html + "\"}}");
                    }
                    run.await("a round's status writes", Duration.ofMillis(100), () -> audit.statusWrites() >= pages);
                    if (round == ROUNDS / 2 || round == ROUNDS) {
                        add(round == ROUNDS ? "late" : "early", run.peakResidentBytes() / (1 << 20));
                    }
                }
            }
        }
    }

    @Override
    void report() {
        int edits = ROUNDS * options.pages();
        row("peak resident memory by " + count(edits / 2) + " edits", figures.text("early", 0, "MB"), "", "");
        row(
                "and by " + count(edits),
                figures.text("late", 0, "MB"),
                "≤ 1.15 ×",
                Table.ratio(figures.median("late"), figures.median("early"), 1.15));
    }
}
