package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** Threads and sockets when each of N resources reads a Secret by its name. */
final class ManyNames extends Scale {
    ManyNames(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        int names = options.pages();
        try (Lab lab = new Lab(options, name)) {
            lab.create(
                    Lab.SAMPLES + "webapps",
                    names,
                    i -> Lab.sample(
                            "WebApp", "app-" + i, "{\"image\":\"a\",\"version\":\"1\",\"secret\":\"s-" + i + "\"}"));
            try (Run run = lab.start(Contender.RECKON, "webapp", "cold", "1g", "--spring.profiles.active=showcase")) {
                awaitWatches(run, run.audit(), names);
                add("threads", run.threads());
                add("sockets", run.sockets());
                Audit audit = lab.audit();
                lab.restartServer();
                awaitWatches(run, audit, names);
                add("threads after", run.threads());
                add("sockets after", run.sockets());
            }
        }
    }

    private static void awaitWatches(Run run, Audit audit, int names) {
        run.await(
                "its watches",
                Duration.ofSeconds(1),
                () -> audit.calls(call -> call.has("watch") && call.names("resource", "secrets") && call.isOk())
                                .size()
                        >= names);
    }

    @Override
    void report() {
        row("threads with " + count(options.pages()) + " Secret names", "threads", 0, "", 149);
        row("sockets", "sockets", 0, "", 72);
        row("threads after a restart of the server", "threads after", 0, "", 149);
        row("sockets then", "sockets after", 0, "", 72);
    }
}
