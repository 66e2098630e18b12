package dev.reckon.morning;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ScreenshotCaret;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.RetryAfter;
import dev.reckon.Untyped;
import dev.reckon.dashboard.Chromium;
import dev.reckon.sample.Http;
import dev.reckon.sample.Program;
import dev.reckon.sample.page.Page;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Kube.Propagation;
import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Validator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The pages in a browser, over the real engine. The tests share one application, which the last two replace. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PagesOverTheEngineIT {
    private static final Semaphore ENTERED = new Semaphore(0);
    private static final Semaphore THAW = new Semaphore(0);

    @EnableAutoConfiguration
    static class Application {}

    /** Does what a Page's content says. */
    @Operator(
            name = "page",
            owns = {V1ConfigMap.class, V1Deployment.class})
    static class Obedient implements Reconciler<Page>, Validator<Page> {
        @Override
        public void reconcile(Page page, Pass pass) {
            pass.apply(page.name(), new V1ConfigMap());
            switch (page.spec().html()) {
                case "throw" ->
                    throw new IllegalStateException("HTTP 401 from https://cdn.example.com/" + "long/".repeat(30));
                case "later" -> throw new RetryAfter(Duration.ofHours(1), "The CDN is busy.");
                case "loop" -> pass.apply("clock", new V1ConfigMap().putDataItem("now", "ours"));
                case "workload" ->
                    pass.applyAll(
                            Untyped.parseAll(
                                    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}"));
                default -> freezeIfAsked(page);
            }

            pass.prune();
        }

        private static void freezeIfAsked(Page page) {
            if (page.getMetadata().getLabels() != null
                    && page.getMetadata().getLabels().containsKey("freeze")) {
                ENTERED.release();
                THAW.acquireUninterruptibly();
                throw new IllegalStateException("The connection is stale.");
            }
        }

        @Override
        public boolean handles(Page page) {
            return !page.name().equals("foreign");
        }

        @Override
        public void validate(Page page, Admission<Page> review) {
            if (page.spec().html().startsWith("refuse")) {
                review.refuse("spec.html", page.spec().html().endsWith("1") ? "is too plain" : "is too loud");
            }
        }
    }

    private static ControlPlane plane;
    private static Kube kube;
    private static Chromium chromium;
    private static com.microsoft.playwright.Page browser;
    private static ConfigurableApplicationContext app;

    @BeforeAll
    static void start() throws Exception {
        chromium = Chromium.launch();
        browser = chromium.newPage();
        plane = ControlPlane.start();
        kube = plane.kube();
        kube.installCrds(Files.readString(Path.of("../deploy/generated/crds/pages.samples.reckon.dev.yaml")));
        restart();
    }

    private static void restart(String... properties) {
        browser.navigate("about:blank");
        if (app != null) {
            app.close();
        }
        app = new SpringApplicationBuilder(Application.class, Obedient.class)
                .properties(properties)
                .run(
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--logging.level.dev.reckon=off",
                        "--reckon.kubeconfig=" + plane.kubeconfig(),
                        "--reckon.dashboard.allow-actions=true",
                        "--reckon.backoff-max=20ms",
                        "--reckon.webhooks.port=0",
                        "--reckon.webhooks.url=https://127.0.0.1:0");
        await().until(() -> Http.json(url("/api/overview")).text("ready").equals("true"));
    }

    @AfterAll
    static void stop() {
        THAW.release(100);
        if (app != null) {
            chromium.close();
            app.close();
            plane.close();
        }
    }

    private static String url(String path) {
        return "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port") + "/reckon" + path;
    }

    private static void write(String name, String html) {
        kube.as("ci")
                .apply("{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: " + name + "}, spec: {html: "
                        + html + "}}");
    }

    private static void open(String name) {
        await().until(() -> Http.json(url("/api/resources?name=" + name)).number("total") == 1);
        browser.navigate(url("/resources/page/default/" + name));
    }

    private static ProcessHandle process(String argument) {
        return ProcessHandle.current()
                .descendants()
                .filter(each ->
                        List.of(each.info().arguments().orElse(new String[0])).contains(argument))
                .findFirst()
                .orElseThrow();
    }

    private static Locator at(String selector) {
        return browser.locator(selector);
    }

    private static void photograph(String name) {
        Map.of("light", 1360, "dark", 390).forEach((theme, width) -> {
            browser.emulateMedia(new com.microsoft.playwright.Page.EmulateMediaOptions()
                    .setColorScheme(theme.equals("dark") ? ColorScheme.DARK : ColorScheme.LIGHT));
            browser.setViewportSize(width, 860);
            browser.screenshot(new com.microsoft.playwright.Page.ScreenshotOptions()
                    .setFullPage(true)
                    .setCaret(ScreenshotCaret.INITIAL)
                    .setPath(Path.of("target", "screenshots", name + "-" + theme + ".png")));
            assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
        });
        browser.setViewportSize(1360, 860);
    }

    @Test
    @Order(1)
    void retriesAreMergedAndTheEditKeepsItsCause() {
        write("broken", "fine");
        kube.awaitReady("pages", "broken");
        write("broken", "throw");
        open("broken");

        assertThat(at("#timeline")).containsText(Pattern.compile("Passes 3–[2-9]\\d"));
        assertThat(at("#pass-2")).containsText(Pattern.compile("generation 2.*by ci\\s+spec.html", Pattern.DOTALL));
        photograph("retries");
        Chromium.assertAccessible(browser);
        browser.navigate(url("/resources?q=fails+with+401"));
        assertThat(at("#heading")).containsText("1 match");
    }

    @Test
    @Order(1)
    void conditionThatReportsTroubleCountsAndIsFound() {
        write("degraded", "fine");
        Json ready = kube.awaitReady("pages", "degraded").condition("Ready");
        kube.patchStatus(
                "pages",
                "degraded",
                "{status: {conditions: [" + ready.toJson()
                        + ", {type: Degraded, status: 'True', reason: Policy, message: A policy refuses its entry, lastTransitionTime: '2026-01-02T03:04:05Z'}]}}");

        browser.navigate(url(""));
        assertThat(at("#causes")).containsText("1 reports Degraded=True");
        browser.navigate(url("/resources?q=policy+refuses+entry"));
        assertThat(at("#rows")).containsText("degraded");
        open("degraded");
        assertThat(at("#conditions"))
                .containsText(Pattern.compile("Ready.*Degraded.*since 2026-01-02 03:04:05 UTC", Pattern.DOTALL));
    }

    @Test
    @Order(1)
    void foregroundDeletionNamesItsChildAndCannotBePaused() {
        write("going", "fine");
        kube.awaitReady("pages", "going");

        kube.delete("pages", "going", Propagation.FOREGROUND);

        open("going");
        assertThat(at("#message")).containsText(Pattern.compile("ConfigMap default/going.*held by foregroundDeletion"));
        assertThat(at("#pause button")).isDisabled();
    }

    @Test
    @Order(1)
    void actionThatWouldDoNothingIsNotOfferedAndIsRefused() {
        write("foreign", "fine");
        write("patient", "later");

        Map.of("foreign", "does not handle", "patient", "asked to wait").forEach((name, why) -> {
            open(name);
            assertThat(at("#reconcile button")).hasAttribute("title", Pattern.compile(why));
            assertThat(at("#reconcile button")).isDisabled();
            browser.evaluate("document.getElementById('reconcile').requestSubmit()");
            assertThat(at("#toast")).containsText(why);
        });
    }

    @Test
    @Order(1)
    void recordThatIsNotTrustedSaysSo() {
        kube.create(
                "{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: forged, annotations: {page.remembered.reckon.dev/site: '{\"key\":\"k\",\"value\":\"v\",\"for\":\"default/forged\"}'}}, spec: {html: fine}}");

        open("forged");

        assertThat(at("#remembered")).containsText("Not trusted");
    }

    @Test
    @Order(1)
    void bothRefusalsShowWithTheirSender() {
        write("edited", "fine");
        List.of("refuse1", "refuse2")
                .forEach(html -> assertThatThrownBy(() -> write("edited", html)).hasMessageContaining("is too"));

        open("edited");

        assertThat(at("#refusals"))
                .containsText(Pattern.compile("from \\S+ was refused.*too loud.*too plain", Pattern.DOTALL));
    }

    @Test
    @Order(1)
    void pausedLoopHasNoNextPass() {
        write("restless", "loop");
        open("restless");
        kube.await("configmaps", "clock");
        await().atMost(Duration.ofSeconds(30))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(30))
                .until(() -> {
                    kube.as("rival").patch("configmaps", "clock", "{data: {now: theirs}}");
                    return at("#loop").isVisible();
                });

        at("#pause button").click();

        assertThat(at("#heading .paused")).isVisible();
        assertThat(at("main")).not().containsText("next is due");
    }

    @Test
    @Order(1)
    void workloadThatIsNotReadyHasItsPodsNamed() {
        kube.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}");
        kube.create(
                "{apiVersion: v1, kind: Pod, metadata: {name: web-1, labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}");
        kube.patchStatus(
                "pods",
                "web-1",
                "{status: {startTime: '2026-01-02T03:04:05Z', containerStatuses: [{name: web, image: web, imageID: '', ready: false, restartCount: 7, state: {waiting: {reason: CrashLoopBackOff}}}]}}");
        write("crashing", "workload");
        kube.await("deployments", "web");

        open("crashing");

        assertThat(at("#message"))
                .containsText(
                        "Pod web-1 of Deployment web: its container web is in CrashLoopBackOff after 7 restarts, and it has not been Ready since 2026-01-02T03:04:05Z.");
    }

    @Test
    @Order(2)
    void frozenEtcdShows() throws Exception {
        String storage = Stream.of(process("--secure-port=" + plane.url().getPort())
                        .info()
                        .arguments()
                        .orElseThrow())
                .filter(argument -> argument.startsWith("--etcd-servers="))
                .findFirst()
                .orElseThrow();
        long etcd =
                process(storage.replace("etcd-servers", "listen-client-urls")).pid();
        browser.navigate(url(""));
        Program.run(List.of("sh", "-c", "kill -STOP " + etcd));
        try {
            assertThat(at("#pulse")).hasText("Stale");
        } finally {
            Program.run(List.of("sh", "-c", "kill -CONT " + etcd));
        }
        assertThat(at("#pulse")).hasText("Live");
    }

    @Test
    @Order(3)
    void pastOutlastsARestartAndAPassThatOutlastsItsTermChangesNoState() {
        write("healed", "later");
        kube.awaitList(
                "events",
                all -> all.stream()
                        .anyMatch(event -> event.text("involvedObject.name").equals("healed")));
        write("healed", "fine");
        kube.awaitReady("pages", "healed");
        String since = kube.get("pages", "broken").condition("Ready").text("lastTransitionTime");
        // An Event's time has no fractions, so only a pass in a later second is known to come after it.
        long second = Instant.now().getEpochSecond();
        await().until(() -> Instant.now().getEpochSecond() > second);

        restart("reckon.leader-election.enabled=true", "reckon.leader-election.lease-name=pages");

        open("broken");
        // After midnight, the page gives the date too.
        assertThat(at("#since"))
                .containsText(Pattern.compile("since (" + since.substring(0, 10) + " )?" + since.substring(11, 19)
                        + ".*generation 2, was last edited by ci"));
        open("healed");
        assertThat(at("#timeline")).containsText(Pattern.compile("Pass 1.*Event.*The CDN is busy", Pattern.DOTALL));
        photograph("healed");

        kube.patch("pages", "healed", "{metadata: {labels: {freeze: 'true'}}}");
        ENTERED.acquireUninterruptibly();
        kube.patch("leases", "pages", "{spec: {holderIdentity: other_1, leaseDurationSeconds: 3600}}");
        assertThat(at("#standby")).isVisible();
        THAW.release();
        assertThat(at("#pass-2")).containsText("The connection is stale");
        assertThat(at("#heading .ready")).isVisible();
    }
}
