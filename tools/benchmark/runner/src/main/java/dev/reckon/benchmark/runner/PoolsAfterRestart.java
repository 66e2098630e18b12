package dev.reckon.benchmark.runner;

import dev.reckon.testkit.Json;
import java.io.IOException;

/** What 40 pools download when each adds a Pod after a restart, among others' Pods. */
final class PoolsAfterRestart extends Scale {
    private static final int POOLS = 40;

    PoolsAfterRestart(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            lab.create(
                    Lab.CORE + "pods",
                    options.pages() / 2,
                    i -> "{\"metadata\":{\"name\":\"other-" + i
                            + "\"},\"spec\":{\"containers\":[{\"name\":\"a\",\"image\":\"a\"}]}}");
            for (int replicas = 1; replicas <= 2; replicas++) {
                for (int i = 0; i < POOLS; i++) {
                    lab.kube()
                            .apply(Lab.sample(
                                    "WorkerPool", "pool-" + i, "{\"replicas\":" + replicas + ",\"image\":\"a\"}"));
                }
                try (Run run = lab.start(Contender.RECKON, "pool", "start-" + replicas, "1g")) {
                    lab.kube().awaitList("workerpools", pools -> pools.stream().allMatch(Json::isReady));
                    add(
                            "searches " + replicas,
                            run.audit()
                                    .calls(call -> call.has("list")
                                            && call.names("namespace", "default")
                                            && !call.line().contains("continue="))
                                    .size());
                }
            }
        }
    }

    @Override
    void report() {
        row(
                "searches among " + count(options.pages() / 2) + " other Pods, for " + POOLS + " pools",
                "searches 2",
                0,
                "",
                1);
    }
}
