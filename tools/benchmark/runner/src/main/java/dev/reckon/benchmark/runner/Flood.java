package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** How long one namespace's edit waits behind 5 N that are queued in another. */
final class Flood extends Scale {
    Flood(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            Kube quiet = lab.kube().newNamespace();
            Pages.create(lab, 0, 5 * options.pages());
            try (Run run = lab.start(Contender.RECKON, "page", "cold", "1g")) {
                run.await("the flood", Duration.ofMillis(250), () -> run.audit().statusWrites() >= options.pages() / 4);
                quiet.create(Lab.sample("Page", "quiet", "{\"html\":\"a\"}"));
                quiet.awaitReady("pages", "quiet");
                Audit audit = lab.audit();
                quiet.patch("pages", "quiet", "{spec: {html: b}}");
                Predicate<Call> answer = call -> call.isStatusWrite() && call.names("name", "quiet");
                run.await(
                        "its answer",
                        Duration.ofMillis(50),
                        () -> !audit.calls(answer).isEmpty());
                List<Call> edit = audit.calls(call -> !call.isContenders());
                add("edit", Call.millis(edit, audit.calls(answer)));
                long passes = audit.calls(call -> true).stream()
                        .dropWhile(call -> !edit.contains(call))
                        .takeWhile(answer.negate())
                        .filter(Call::isStatusWrite)
                        .count();
                add("passes", (double) passes);
                add("queued", 5.0 * options.pages() - run.audit().statusWrites());
            }
        }
    }

    @Override
    void report() {
        row(
                "edit to Ready, with " + figures.text("queued", 0, "queued elsewhere"),
                figures.text("edit", 0, "ms"),
                "",
                "");
        row("passes of the flood that ended meanwhile, on 8 workers", "passes", 0, "", 24);
    }
}
