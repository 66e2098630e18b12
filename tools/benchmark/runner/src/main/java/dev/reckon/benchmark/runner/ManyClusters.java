package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.time.Duration;

/** N/10 Addons with a connection each. Their credentials differ, and all lead to the one control plane. */
final class ManyClusters extends Scale {
    ManyClusters(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        int count = Math.max(2, options.pages() / 10);
        try (Lab lab = new Lab(options, name);
                Run run = lab.start(Contender.RECKON, "addon", "cold", "1g", "--spring.profiles.active=fleet")) {
            lab.create(Lab.CORE + "secrets", count + 1, i -> lab.kubeconfigSecret("spoke-" + i));
            // One first, so that what all connections share does not count.
            lab.kube().create(addon(count));
            lab.kube().awaitReady("addons", "addon-" + count);
            run.settle();
            double before = run.liveHeap();

            lab.create(Lab.SAMPLES + "addons", count, ManyClusters::addon);
            int most = 0;
            for (int i = 0; i < count; i++) {
                lab.kube().awaitReady("addons", "addon-" + i);
                most = Math.max(most, run.threads());
            }
            run.settle();

            Audit settled = lab.audit();
            long start = System.nanoTime();
            // Longer than a watch may be silent.
            run.await(
                    "a quiet time",
                    Duration.ofSeconds(1),
                    () -> System.nanoTime() - start > Duration.ofSeconds(80).toNanos());
            add("requests", settled.calls(Call::isContenders).size());
            add("threads", run.threads());
            add("peak", most);
            add("heap", (run.liveHeap() - before) / count / 1000);
        }
    }

    @Override
    void report() {
        row("threads with " + count(options.pages() / 10) + " connections", "threads", 0, "", 149);
        row("threads while they open", "peak", 0, "", 149);
        row("heap for each", "heap", 0, "kB", 1000);
        row("requests in 80 s when settled", "requests", 0, "", 0);
    }

    private static String addon(int number) {
        String manifests =
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: a-%1$d}}\\n---\\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: a-%1$d}}";
        return Lab.sample(
                "Addon",
                "addon-" + number,
                "{\"clusters\":[\"spoke-" + number + "\"],\"manifests\":\"" + manifests.formatted(number) + "\"}");
    }
}
