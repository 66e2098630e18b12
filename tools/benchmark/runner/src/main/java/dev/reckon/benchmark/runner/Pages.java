package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** The Page workload, and the check that a contender did all of it. */
final class Pages {
    static final String PATH = Lab.SAMPLES + "pages";

    private static final int BYTES = 900;

    private Pages() {}

    /** What a JVM uses with nothing to do. */
    record Idle(double readyMillis, double cpuMillis, double heap, int requests) {
        static Idle measure(Lab lab, Contender contender, String heap) throws IOException {
            try (Run run = lab.start(contender, "page", "idle", heap)) {
                double ready = contender == Contender.BARE ? Double.NaN : run.awaitProbe();
                run.settle();
                return new Idle(
                        ready,
                        run.cpuMillis(),
                        run.liveHeap(),
                        run.audit().work().size());
            }
        }
    }

    static String name(int index) {
        return String.format(Locale.ROOT, "page-%07d", index);
    }

    /** Words of random letters, different for each Page, which compress worse than real text does. */
    static String html(String name, int bytes) {
        Random random = new Random(name.hashCode());
        StringBuilder text = new StringBuilder("<p>");
        while (text.length() < bytes - 4) {
            text.append(random.nextInt(6) == 0 ? ' ' : (char) ('a' + random.nextInt(26)));
        }
        return text + "</p>";
    }

    /** Returns the API server's CPU time from the first status write to the last, for each of them. */
    static double serverCpu(Lab lab, Run run, Audit audit, int count) {
        run.await("a status write", Duration.ofMillis(20), () -> audit.statusWrites() > 0);
        double before = lab.serverCpuMillis();
        int done = audit.statusWrites();
        run.await(count + " status writes", Duration.ofMillis(100), () -> audit.statusWrites() >= count);
        return (lab.serverCpuMillis() - before) / Math.max(1, count - done);
    }

    static void create(Lab lab, int first, int count) {
        lab.create(
                PATH,
                count,
                i -> Lab.sample("Page", name(first + i), "{\"html\":\"" + html(name(first + i), BYTES) + "\"}"));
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
        lab.kube().patch("pages", name, "{\"spec\":{\"html\":\"" + html(name, BYTES) + "edited\"}}");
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
        return configMap.text("data['index.html']").equals(html(configMap.name().replace("-html", ""), BYTES))
                && configMap.has("metadata.ownerReferences[kind=Page]");
    }
}
