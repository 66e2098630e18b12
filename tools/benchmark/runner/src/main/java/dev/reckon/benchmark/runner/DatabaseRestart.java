package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.time.Duration;

/** Whether settled Databases, whose children the server rewrites, cost any request after a restart. */
final class DatabaseRestart extends Scale {
    private final int databases;

    DatabaseRestart(Options options) {
        super(options);
        databases = Math.max(1, options.pages() / 100);
    }

    /** Makes Databases, and waits until they are ready and the operator is at rest. */
    static void settle(Lab lab, Run run, int count) {
        String spec =
                "{\"storage\":\"1024Mi\",\"cpu\":\"1000m\",\"memory\":\"1024Mi\",\"config\":{\"work_mem\":\"8MB\"}}";
        try (WorkloadSimulator nodes = new WorkloadSimulator(lab.kube())) {
            nodes.automatic();
            lab.create(Lab.SAMPLES + "databases", count, i -> Lab.sample("Database", "db-" + i, spec));
            run.await(
                    "ready Databases",
                    Duration.ofMillis(500),
                    () -> lab.kube().list("databases").stream().allMatch(Json::isReady));
        }
        run.settle();
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            int startUp;
            try (Run run = lab.start(Contender.RECKON, "database", "cold", "1g")) {
                run.settle();
                startUp = run.audit().work().size();
                settle(lab, run, databases);
            }
            try (Run run = lab.start(Contender.RECKON, "database", "restart", "1g")) {
                run.settle();
                run.await("a pass for each Database", Duration.ofMillis(500), () -> run.passes() >= databases);
                add("requests", run.audit().work().size() - startUp);
                System.err.println("  " + run.audit().tally());
            }
        }
    }

    @Override
    void report() {
        row(
                "requests after a restart, " + count(databases) + " Databases",
                figures.text("requests", 0, ""),
                "0",
                Table.verdict(figures.median("requests"), 0));
    }
}
