package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** What one Route's edit costs when a Router has as many of them as there are Pages. */
final class ManyRoutes extends Scale {
    private static final List<String> EDITS = List.of(
            "{host: other.example.com}",
            "{host: 'no host'}",
            "{host: back.example.com, routers: []}",
            "{routers: [edge]}");

    ManyRoutes(Options options) {
        super(options);
    }

    @Override
    void measure(String name) throws IOException {
        try (Lab lab = new Lab(options, name)) {
            lab.kube()
                    .installCrds(
                            Files.readString(options.home().resolve("../../sample-app/src/main/crds/routes.yaml")));
            lab.create(
                    Lab.SAMPLES + "routes",
                    options.pages(),
                    i -> Lab.sample("Route", "r-" + i, "{\"routers\":[\"edge\"],\"host\":\"h" + i + ".example.com\"}"));
            try (Run run = lab.start(Contender.RECKON, "router", "cold", "1g", "--spring.profiles.active=router")) {
                run.settle();
                lab.kube().create(Lab.sample("Router", "edge", "{\"className\":\"reckon\"}"));
                lab.kube().awaitReady("routers", "edge");
                run.settle();
                int most = 0;
                for (String edit : EDITS) {
                    Audit since = lab.audit();
                    lab.kube().patch("routes", "r-0", "{spec: " + edit + "}");
                    run.await(
                            "a write",
                            Duration.ofMillis(50),
                            () -> !since.work().isEmpty());
                    run.settle();
                    most = Math.max(most, since.work().size());
                }
                add("writes", most);
            }
        }
    }

    @Override
    void report() {
        row("requests for one Route's edit, " + count(options.pages()) + " Routes", "writes", 0, "", 3);
    }
}
