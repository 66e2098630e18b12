package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import dev.reckon.dashboard.Chromium;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Times how soon a change shows in a browser, and what open pages cost the workers. docs/dashboard.md has the command.
 */
class DashboardBenchmark {
    private static final int PAGES = 10_000;
    private static final int EDITS = 1000;
    private static final int WARM_UP = 4;

    @Test
    void measure() throws Exception {
        try (ControlPlane plane = ControlPlane.start()) {
            Kube kube = plane.kube();
            for (String kind : List.of("pages", "workerpools", "databases")) {
                kube.installCrds(
                        Files.readString(Path.of("../deploy/generated/crds", kind + ".samples.reckon.dev.yaml")));
            }
            write(kube, PAGES, "first");
            try (Program operator = Program.startJar(Path.of("target", "sample-app.jar"), plane.kubeconfig())) {
                String url = operator.awaitUrl() + "/reckon";
                awaitPasses(url, PAGES);
                timeWorkers(kube, url);
                timeChanges(kube, url);
            }
        }
    }

    /** The pages are fetched as a browser does it, with no browser, which would take the operator's cores. */
    private static void timeWorkers(Kube kube, String url) {
        for (int round = 0; round < WARM_UP + 12; round++) {
            // None, ten, ten, none: a machine that speeds up or slows down favours neither.
            int open = (round + 1) / 2 % 2 * 10;
            ScheduledExecutorService viewers = Executors.newScheduledThreadPool(10);
            IntStream.range(0, open).forEach(i -> {
                Future<?> unused = viewers.scheduleAtFixedRate(
                        () -> Http.text(url + (i % 2 == 0 ? "" : "/resources")), i * 100L, 1000, TimeUnit.MILLISECONDS);
            });
            long began = System.nanoTime();
            write(kube, EDITS, "round" + round);
            awaitPasses(url, PAGES + (round + 1L) * EDITS);
            if (round >= WARM_UP) {
                System.out.printf("%d open pages: %.1f s%n", open, (System.nanoTime() - began) / 1e9);
            }
            viewers.shutdownNow();
        }
    }

    private static void timeChanges(Kube kube, String url) throws Exception {
        try (Chromium chromium = Chromium.launch()) {
            Page page = chromium.newPage();
            page.navigate(url + "/resources?name=p0");
            Random random = new Random(1);
            for (int i = 0; i < 20; i++) {
                // Anywhere between two refreshes.
                page.waitForTimeout(random.nextInt(1000));
                long began = System.nanoTime();
                long generation = kube.patch("pages", "p0", "{spec: {html: edit" + i + "}}")
                        .number("metadata.generation");
                page.waitForFunction(
                        "text => document.querySelector('#rows').textContent.includes(text)", "observed " + generation);
                System.out.printf("shown after %.2f s%n", (System.nanoTime() - began) / 1e9);
            }
            assertThat(chromium.takeErrors()).isEmpty();
        }
    }

    private static void write(Kube kube, int count, String html) {
        IntStream.range(0, count)
                .parallel()
                .forEach(i -> kube.apply(
                        "{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: p%d}, spec: {html: %s}}"
                                .formatted(i, html)));
    }

    private static void awaitPasses(String url, long passes) {
        await().atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(200))
                .until(() -> Http.json(url + "/api/overview").number("reconcilers[name=page].reconciles") >= passes);
    }
}
