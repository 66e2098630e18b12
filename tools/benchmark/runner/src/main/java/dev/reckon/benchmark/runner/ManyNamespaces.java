package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The Database operator with a Role in each of N/10 namespaces, but for one. */
final class ManyNamespaces extends Scale {
    private static final String SPEC = "{\"storage\":\"1Gi\",\"cpu\":\"1\",\"memory\":\"1Gi\"}";

    ManyNamespaces(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            List<String> namespaces = lab.namespaces(Math.max(2, options.pages() / 10), i -> i != 1);
            Kube first = lab.kube().in(namespaces.get(0));
            try (Run run = lab.start(
                            Contender.RECKON,
                            "database",
                            "cold",
                            "1g",
                            "--reckon.namespaces=" + String.join(",", namespaces));
                    WorkloadSimulator nodes = new WorkloadSimulator(first)) {
                nodes.automatic();
                first.create(Lab.sample("Database", "db", SPEC));
                first.awaitReady("databases", "db");
                run.await(
                        "its watches",
                        Duration.ofSeconds(1),
                        () -> run.audit().calls(call -> call.has("watch")).size() >= 6 * (namespaces.size() - 1));
                add("threads", run.threads());
                add(
                        "discovery",
                        run.audit()
                                .calls(call ->
                                        call.isContenders() && !call.line().contains("objectRef"))
                                .size());
                add("named", run.hasLogged("in namespace " + namespaces.get(1)) ? 1 : 0);
                Audit audit = lab.audit();
                first.delete("databases", "db");
                first.awaitGone("databases", "db");
                add(
                        "deletion",
                        audit.calls(call -> call.isContenders() && !call.names("namespace", namespaces.get(1)))
                                .size());
            }
        }
    }

    @Override
    void report() {
        row("threads with " + count(options.pages() / 10) + " namespaces, one forbidden", "threads", 0, "", 199);
        row("discovery requests, for 3 API versions and 1 group", "discovery", 0, "", 4);
        row("requests to delete one Database", "deletion", 0, "", 49);
        row(
                "the forbidden one is named",
                figures.median("named") == 1 ? "yes" : "no",
                "yes",
                Table.verdict(1 - figures.median("named"), 0));
    }
}
