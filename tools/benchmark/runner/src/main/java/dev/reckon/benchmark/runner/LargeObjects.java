package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** Whether an operator whose cache takes half its heap can restart, and list anew. */
final class LargeObjects extends Scale {
    private static final int PAGES = 63;
    private static final String HEAP = "256m";

    LargeObjects(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            lab.create(
                    Pages.PATH,
                    PAGES,
                    i -> Lab.sample(
                            "Page", Pages.name(i), "{\"html\":\"" + Pages.html(Pages.name(i), 1_000_000) + "\"}"));
            try (Run run = lab.start(Contender.RECKON, "page", "cold", HEAP)) {
                run.await(
                        "status writes",
                        Duration.ofSeconds(1),
                        () -> run.audit().statusWrites() >= PAGES);
            }
            try (Run run = lab.start(Contender.RECKON, "page", "restart", HEAP)) {
                run.await("a pass for each Page", Duration.ofSeconds(1), () -> run.passes() >= PAGES);
                Audit audit = lab.audit();
                // A quick restart lets watches resume. After any write that they have not seen, their versions expire.
                lab.kube().newNamespace();
                lab.restartServer();
                run.await("a new list of both kinds", Duration.ofSeconds(1), () -> lists(audit) >= 2);
                run.settle();
                add("heap", run.liveHeap() / 1e6);
            }
        }
    }

    private static int lists(Audit audit) {
        return audit.calls(call -> call.has("list") && call.isOk()).size();
    }

    @Override
    void report() {
        row("live heap with " + 2 * PAGES + " objects of 1 MB, after a restart and a relist", "heap", 0, "MB", 256);
    }
}
