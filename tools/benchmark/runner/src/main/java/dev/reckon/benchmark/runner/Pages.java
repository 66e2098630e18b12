package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** The Page workload, and the check that a contender did all of it. */
final class Pages {
    static final String PATH = Lab.SAMPLES + "pages";

    private static final String HTML = "<p>" + "0123456789 ".repeat(81) + "ab</p>";

    private Pages() {}

    /** What a JVM uses with nothing to do. */
    record Idle(double cpuMillis, double heap, int requests) {
        static Idle measure(Lab lab, Contender contender, String heap) throws IOException {
            try (Run run = lab.start(contender, "page", "idle", heap)) {
                run.settle();
                return new Idle(
                        run.cpuMillis(), run.liveHeap(), run.audit().work().size());
            }
        }
    }

    static String name(int index) {
        return String.format(Locale.ROOT, "page-%07d", index);
    }

    static void create(Lab lab, int first, int count) {
        lab.create(PATH, count, i -> Lab.sample("Page", name(first + i), "{\"html\":\"" + HTML + "\"}"));
    }

    /** Returns the milliseconds from the first write to the last status write, once every Page is as it should be. */
    static double awaitReady(Lab lab, Run run, Audit audit, int count) {
        run.await(count + " status writes", Duration.ofMillis(250), () -> audit.statusWrites() >= count);
        run.await(count + " ready Pages and their ConfigMaps", Duration.ofSeconds(1), () -> {
            run.settle();
            return count(lab, PATH, Pages::isDone) == count
                    && count(lab, Lab.CORE + "configmaps", Pages::isChild) == count;
        });
        return Call.millis(
                audit.calls(call -> call.isContenders() && call.isWrite() && call.names("namespace", "default")),
                audit.calls(Call::isStatusWrite));
    }

    /**
     * Returns the milliseconds from the edit's arrival at the server to the end of the status write that answers it.
     */
    static double edit(Lab lab, Run run, int index) {
        String name = name(index);
        Audit audit = lab.audit();
        Predicate<Call> answer = call -> call.isStatusWrite() && call.names("name", name);
        Predicate<Call> edit = call -> !call.isContenders();
        lab.kube().patch("pages", name, "{\"spec\":{\"html\":\"" + HTML + "edited\"}}");
        // The server's clock times it, so looking seldom costs no precision, and spaces the edits out.
        run.await(
                "the edit of " + name,
                Duration.ofMillis(50),
                () -> !audit.calls(answer).isEmpty()
                        && !audit.calls(edit).isEmpty()
                        && isDone(lab.kube().get("pages", name)));
        List<Call> answers = audit.calls(answer);
        if (!lab.kube()
                .get("configmaps", name + "-html")
                .text("data['index.html']")
                .endsWith("edited")) {
            throw new IllegalStateException(
                    name + " is Ready, but its ConfigMap lacks the edit. Correct the contender.");
        }
        // A later write can only be a repeat: one edit needs one status.
        return Call.millis(audit.calls(edit), answers.subList(0, 1));
    }

    private static int count(Lab lab, String path, Predicate<Json> matches) {
        AtomicInteger count = new AtomicInteger();
        lab.forEach(path, object -> count.addAndGet(matches.test(object) ? 1 : 0));
        return count.get();
    }

    private static boolean isDone(Json page) {
        return page.isReady()
                && page.number("status.bytes") == page.text("spec.html").length()
                && page.text("metadata.labels['samples.reckon.dev/size']").equals("small");
    }

    private static boolean isChild(Json configMap) {
        return configMap.text("data['index.html']").equals(HTML)
                && configMap.has("metadata.ownerReferences[kind=Page]");
    }
}
