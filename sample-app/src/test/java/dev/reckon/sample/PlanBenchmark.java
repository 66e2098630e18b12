package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Times a plan of 2,000 Pages, first unchanged and then all changed. docs/plan.md has the command. */
class PlanBenchmark {
    private static final int PAGES = 2000;

    @Test
    void measure() throws Exception {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy proxy = FaultProxy.start(plane)) {
            Kube kube = plane.kube();
            for (String kind : List.of("pages", "workerpools", "databases")) {
                kube.installCrds(
                        Files.readString(Path.of("../deploy/generated/crds", kind + ".samples.reckon.dev.yaml")));
            }
            write(kube, "old");
            try (Program operator = Program.startJar(Path.of("target", "sample-app.jar"), plane.kubeconfig())) {
                kube.withTimeout(Duration.ofMinutes(5))
                        .awaitList("pages", pages -> pages.stream().allMatch(Json::isReady));
            }
            time(proxy, "unchanged", 0);
            write(kube, "new");
            time(proxy, "all changed", 2);
        }
    }

    private static void write(Kube kube, String html) {
        IntStream.range(0, PAGES)
                .parallel()
                .forEach(i -> kube.apply(
                        "{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: p%d}, spec: {html: %s}}"
                                .formatted(i, html)));
    }

    private static void time(FaultProxy proxy, String title, int exitCode) throws Exception {
        for (int run = 0; run < 3; run++) {
            proxy.clearRequests();
            long began = System.nanoTime();
            PlanRun plan = PlanRun.of(proxy.kubeconfig(), "--reckon.plan.enabled=true");
            System.out.printf(
                    "%s: %.1f s, %d requests%n%s%s",
                    title, (System.nanoTime() - began) / 1e9, proxy.requests().size(), plan.err(), plan.out());
            assertThat(plan.exitCode()).isEqualTo(exitCode);
        }
    }
}
