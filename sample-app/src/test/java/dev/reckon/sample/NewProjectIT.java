package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's example in a project of its own, which knows Reckon only by its POMs and jars. */
class NewProjectIT {
    private static final String NEWEST_BOOT = "4.2.0";
    private static final String OLDEST_BOOT = "3.5.16";

    private static ControlPlane plane;
    private static NewProject project;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        project = NewProject.withThisBuildInstalled();
        plane = ControlPlane.start();
        plane.kube().installCrds(Files.readString(Path.of("../deploy/generated/crds/pages.samples.reckon.dev.yaml")));
    }

    @AfterAll
    static void stop() {
        if (plane != null) {
            plane.close();
        }
    }

    // The archetype's project has the newest.
    @Test
    void theStarterAloneGivesAnOperatorWithDashboardProbesAndMetricsOnTheOldestBoot() throws Exception {
        String boot = OLDEST_BOOT;
        Path jar = project.build(folder, boot, "reckon-spring-boot-starter");
        try (Program operator = Program.startJar(jar, plane.kubeconfig())) {
            String url = operator.awaitUrl();
            operator.awaitOutput("Started Application");
            String page = reconcileAPage();

            assertThat(operator.output()).containsPattern("Spring Boot ::\\s+" + Pattern.quote("(v" + boot + ")"));
            assertThat(Http.text(url + "/reckon")).contains("<html", "Page");
            assertThat(Http.text(url + "/reckon/resources")).contains(page);
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                Json readiness = Http.json(url + "/actuator/health/readiness");
                assertThat(readiness.text("components.reckonReadiness.details.role"))
                        .isEqualTo("leader");
                assertThat(Http.text(url + "/actuator/prometheus"))
                        .containsPattern("(?m)^reckon_reconciles_total\\{.*} [1-9]");
            });
            assertThat(Http.json(url + "/actuator/health/liveness").map("components.reckonLiveness.details"))
                    .containsKeys("problems", "stuckPasses");
            assertEndsOnSigtermHavingWarnedOfNothing(operator);
        }
    }

    @Test
    void withNoWebStackItStaysUpUntilSigterm() throws Exception {
        Path jar = project.build(folder, NEWEST_BOOT, "reckon-spring-boot-autoconfigure");
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName)).noneMatch(name -> name.matches(".*(spring-web|tomcat).*"));
        }
        try (Program operator = Program.startJar(jar, plane.kubeconfig())) {
            // The main method returns after this line, so only Reckon can keep the JVM alive for the Page.
            operator.awaitOutput("Started Application");
            reconcileAPage();
            String jcmd =
                    Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
            assertThat(Program.run(List.of(
                                    jcmd, String.valueOf(operator.process().pid()), "VM.class_hierarchy"))
                            .output())
                    .contains("dev.reckon.internal.runtime.Engine")
                    .doesNotContain("internal.remote", "internal.crds");
            assertEndsOnSigtermHavingWarnedOfNothing(operator);
        }
    }

    private static String reconcileAPage() {
        Kube kube = plane.kube();
        String name = kube.create("""
                {apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {generateName: home-}, spec: {html: Hello}}
                """).name();
        Json page = kube.awaitReady("pages", name);
        assertThat(page.number("status.bytes")).isEqualTo(5);
        assertThat(page.map("metadata.labels")).containsEntry("samples.reckon.dev/size", "small");
        assertThat(kube.get("configmaps", name + "-html").map("data")).containsEntry("index.html", "Hello");
        return name;
    }

    private static void assertEndsOnSigtermHavingWarnedOfNothing(Program operator) throws InterruptedException {
        operator.process().destroy();
        assertThat(operator.process().waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(operator.process().exitValue()).as(operator.output()).isEqualTo(128 + 15);
        assertThat(operator.output()).doesNotContain("WARN", "ERROR");
    }
}
