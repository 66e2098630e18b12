package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** What 300 children cost while a quota refuses them, and how soon they exist once it is gone. */
final class FullQuota extends Scale {
    private static final int PAGES = 300;
    private static final Duration WINDOW = Duration.ofSeconds(30);

    FullQuota(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            lab.kube()
                    .create(
                            "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {configmaps: '0'}}}");
            lab.kube()
                    .patchStatus("resourcequotas", "q", "{status: {hard: {configmaps: '0'}, used: {configmaps: '0'}}}");
            Pages.create(lab, 0, PAGES);
            try (Run run = lab.start(Contender.RECKON, "page", "cold", "1g")) {
                run.await(
                        "the refusals", Duration.ofSeconds(1), () -> run.audit().statusWrites() >= PAGES);
                // The first window lets the backoff reach its longest delay.
                observe(run);
                Audit audit = lab.audit();
                observe(run);
                add(
                        "writes",
                        audit.calls(call -> call.isContenders() && call.isWrite())
                                .size());
                Audit recovery = lab.audit();
                long lifted = System.nanoTime();
                lab.kube().delete("resourcequotas", "q");
                run.await("the recovery", Duration.ofMillis(100), () -> recovery.statusWrites() >= PAGES);
                add("recovery", (System.nanoTime() - lifted) / 1e9);
            }
        }
    }

    private static void observe(Run run) {
        long end = System.nanoTime() + WINDOW.toNanos();
        run.await("the end of a window", Duration.ofMillis(100), () -> System.nanoTime() > end);
    }

    @Override
    void report() {
        row("writes in 30 s with " + PAGES + " refused children, Events included", "writes", 0, "", 29);
        row("from the quota's end to all Ready", figures.text("recovery", 1, "s"), "about 10 s", "");
    }
}
