package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.exploration.FaultyOperators.CreatesWithARawClient;
import dev.reckon.exploration.FaultyOperators.NewPasswordOnEveryPass;
import dev.reckon.sample.database.Database;
import dev.reckon.sample.page.Page;
import dev.reckon.sample.pool.WorkerPool;
import dev.reckon.testkit.FaultExploration;
import dev.reckon.testkit.Kube;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.ComponentScan;

class FaultExplorationIT {
    private static final String QUIET_LOG = "logging.level.root=error";

    /** Returns the faults that an ordinary build has time for, or with {@code -Dfaults=all}, all of them. */
    static String orAll(String faults) {
        return System.getProperty("faults", "").equals("all") ? "*" : faults;
    }

    @Test
    void pageSurvivesEveryFault() {
        var result = FaultExploration.of(Pages.class)
                .properties(QUIET_LOG)
                .parallelism(4)
                .step(FaultExplorationIT::createPage)
                .step(kube -> {
                    kube.patch("pages", "home", "{spec: {html: " + "x".repeat(2000) + "}}");
                    kube.awaitReady("pages", "home");
                })
                .run();

        assertThat(result.survived()).hasSize(2 * 3 * 5 + 2);
    }

    @Test
    void workerPoolSurvivesEveryFault() {
        var result = FaultExploration.of(Pools.class)
                .properties(QUIET_LOG)
                .parallelism(4)
                .step(kube -> {
                    kube.apply("""
                            apiVersion: samples.reckon.dev/v1
                            kind: WorkerPool
                            metadata: {name: crew}
                            spec: {replicas: 2, image: busybox}
                            """);
                    kube.awaitReady("workerpools", "crew");
                })
                .step(kube -> {
                    kube.patch("workerpools", "crew", "{spec: {replicas: 1}}");
                    kube.awaitReady("workerpools", "crew");
                })
                .replay(orAll("*:pods:*,restore:*"))
                .run();

        assertThat(result.survived())
                .contains(
                        "lost-reply:create:pods:2",
                        "restart:delete:pods:1",
                        "server-error:create:pods:1",
                        "restore:step:1");
    }

    @Test
    void databaseSurvivesEveryFault() {
        var result = FaultExploration.of(Databases.class)
                .properties(QUIET_LOG)
                .parallelism(4)
                .step(kube -> {
                    kube.apply("""
                            apiVersion: samples.reckon.dev/v1
                            kind: Database
                            metadata: {name: orders}
                            spec: {storage: 1024Mi, cpu: 1000m, memory: 1024Mi, config: {fsync: 'on'}}
                            """);
                    kube.awaitReady("databases", "orders");
                })
                .step(kube -> {
                    kube.patch("databases", "orders", "{spec: {config: null}}");
                    kube.awaitReady("databases", "orders");
                })
                .step(kube -> {
                    kube.delete("databases", "orders");
                    kube.awaitGone("databases", "orders");
                })
                .replay(orAll("restart:apply:*,lost-reply:delete:*,conflict:delete:configmaps:*,restore:*"))
                .run();

        assertThat(result.survived())
                .contains(
                        "restart:apply:statefulsets:1",
                        "restore:step:1",
                        "conflict:delete:configmaps:1",
                        "lost-reply:delete:persistentvolumes:1");
    }

    @Test
    void catchesAPasswordThatIsRegeneratedOnEveryPass() {
        var exploration = FaultExploration.of(NewPasswordOnEveryPass.class)
                .properties(QUIET_LOG)
                .step(FaultExplorationIT::createPage);

        assertThatThrownBy(exploration::run)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "With a restart after \"apply secrets/home-auth\"",
                        "Secret home-auth: data.password was generated 2 times",
                        "-Dreckon.testkit.replay=restart:apply:secrets:1")
                .message()
                .doesNotContain(FaultyOperators.PASSWORD_PREFIX, base64(FaultyOperators.PASSWORD_PREFIX));
    }

    @Test
    void catchesARegeneratedUuidAndAValueThatOnlyTheStatusKeeps() {
        var uuid = FaultExploration.of(FaultyOperators.NewUuidOnEveryPass.class)
                .properties(QUIET_LOG)
                .step(FaultExplorationIT::createPage)
                .replay("restart:apply:configmaps:1");
        var status = FaultExploration.of(FaultyOperators.TrustsItsStatus.class)
                .properties(QUIET_LOG)
                .step(FaultExplorationIT::createPage)
                .replay("restore:step:1");

        assertThatThrownBy(uuid::run).hasMessageContaining("ConfigMap home: data.id was generated 2 times");
        assertThatThrownBy(status::run)
                .hasMessageContainingAll("With a backup and restore after step 1", "data.id was generated");
    }

    @Test
    void catchesChildrenCreatedWithARawClientAndReplaysOneFaultAlone() {
        var exploration = FaultExploration.of(CreatesWithARawClient.class)
                .properties("logging.level.root=off")
                .parallelism(2)
                .step(kube -> {
                    kube.apply("{apiVersion: samples.reckon.dev/v1, kind: WorkerPool, metadata: {name: crew},"
                            + " spec: {replicas: 1, image: busybox}}");
                    kube.awaitReady("workerpools", "crew");
                });
        String id = "lost-reply:create:configmaps:1";

        assertThatThrownBy(exploration::run).hasMessageContainingAll("ConfigMap crew-* was created", "replay=" + id);
        assertThatThrownBy(exploration.replay(id)::run)
                .hasMessageContaining("With a lost reply to \"create configmaps/crew-");
        assertThatThrownBy(exploration.replay("lagging-watch:create:configmaps:1")::run)
                .hasMessageContainingAll("With a watch that lags behind", "ConfigMap crew-* was created");
        assertThat(exploration.replay("conflict:create:configmaps:1").run().survived())
                .containsExactly("conflict:create:configmaps:1");
    }

    @Test
    void catchesAnOperatorThatNeverFallsSilent() {
        var exploration = FaultExploration.of(FaultyOperators.PollsTheServer.class)
                .properties(QUIET_LOG)
                .timeout(Duration.ofSeconds(4))
                .step(kube -> createPage(kube.withTimeout(Duration.ofSeconds(30))));

        assertThatThrownBy(exploration::run).hasMessageContainingAll("did not fall silent", "get namespaces/test-");
    }

    private static void createPage(Kube kube) {
        kube.apply("{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: home}, spec: {html: hello}}");
        kube.awaitReady("pages", "home");
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    // The operators are package-private, so they are found by their packages.
    @ComponentScan(basePackageClasses = Page.class)
    static class Pages {}

    @ComponentScan(basePackageClasses = WorkerPool.class)
    static class Pools {}

    @ComponentScan(basePackageClasses = Database.class)
    static class Databases {}
}
