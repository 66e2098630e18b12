package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.sample.etcd.EtcdCluster;
import dev.reckon.sample.router.Router;
import dev.reckon.sample.schedule.Schedule;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.EditExploration;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.ComponentScan;

/** Every sample passes, within the budget that its test states. */
class EditExplorationIT {
    // The namespace controller takes many seconds.
    private static final boolean ALL = "all".equals(System.getProperty("faults"));
    private static final String SAMPLE = "{apiVersion: samples.reckon.dev/v1, metadata: {name: a}, kind: ";

    @ComponentScan(basePackageClasses = Schedule.class)
    static class Schedules {}

    @ComponentScan(basePackageClasses = Router.class)
    static class Routers {}

    @ComponentScan(basePackageClasses = EtcdCluster.class)
    static class EtcdClusters {}

    private static EditExploration explore(String example, Class<?> operator, int budget) {
        return EditExploration.of(example, operator)
                .properties("logging.level.root=off", "spring.profiles.active=showcase,webhooks,router,stateful")
                .budget(budget)
                .leavingOut(ALL ? new String[0] : new String[] {"delete-namespace"})
                .parallelism(2);
    }

    @Test
    void page() {
        String home = "{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: home}, spec: {html: hello}}";

        var result = EditExploration.of(home, FaultExplorationIT.Pages.class).run();

        assertThat(result.edits()).contains("{\"spec\":{\"html\":\"\"}}");
    }

    @Test
    void workerPool() {
        var result = explore(
                        SAMPLE + "WorkerPool, spec: {replicas: 2, image: 'busybox:1'}}",
                        FaultExplorationIT.Pools.class,
                        3)
                .values("spec.replicas", 0, 5)
                .run();

        assertThat(result.edits()).hasSize(3);
    }

    @Test
    void database() {
        var result = explore(
                        SAMPLE
                                + "Database, spec: {storage: 1Gi, cpu: 500m, memory: 1Gi, replicas: 2, config: {fsync: 'on'}}}",
                        FaultExplorationIT.Databases.class,
                        3)
                .run();

        assertThat(result.edits()).hasSize(3).noneMatch(edit -> edit.contains("storage"));
    }

    @Test
    void webApp() {
        var result = explore(
                        "{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: one}}\n---\n"
                                + SAMPLE + "WebApp, spec: {image: shop, version: '1', secret: settings}}",
                        ShowcaseExplorationIT.WebApps.class,
                        3)
                .run();

        assertThat(result.edits()).hasSize(3);
    }

    @Test
    void bucket() throws IOException {
        try (BucketStandIn service = new BucketStandIn()) {
            var result = explore(SAMPLE + "Bucket, spec: {quota: 5}}", ShowcaseExplorationIT.Buckets.class, 3)
                    .properties("samples.buckets.url=" + service.url() + "/${reckon.testkit.namespace}")
                    .outside(kube ->
                            Map.of("quotas", service.buckets(kube.namespace()).values()))
                    .run();

            assertThat(result.edits()).hasSize(3);
        }
    }

    @Test
    void scheduleWithItsWebhooks() {
        var result = explore(
                        SAMPLE.replace("v1", "v2")
                                + "Schedule, spec: {image: backup, when: {minute: '30', hour: '23'}}}",
                        Schedules.class,
                        4)
                .values("spec.when.hour", "24", "2")
                .run();

        assertThat(result.edits())
                .contains("{\"spec\":{\"when\":{\"hour\":\"2\"}}}")
                .noneMatch(edit -> edit.contains("24"));
    }

    @Test
    void router() {
        var result = explore(
                        SAMPLE + "Route, spec: {routers: [a], host: a.example.com}}\n---\n" + SAMPLE
                                + "Router, spec: {className: reckon}}",
                        Routers.class,
                        1)
                .run();

        assertThat(result.edits()).hasSize(1);
    }

    @Test
    void etcdCluster() {
        var result = explore(
                        SAMPLE + "EtcdCluster, spec: {members: 1, version: v3.5.1, storage: 1Gi}}",
                        EtcdClusters.class,
                        2)
                .properties("samples.etcd.local-ports="
                        + ThreadLocalRandom.current().nextInt(10_000, 14_000))
                .running("etcd", ControlPlane.shared().etcd())
                .values("spec.version", "v3.5.2", "v3.4.1")
                // All its members share this machine's ports, and a restore here brings back no volume's data.
                .parallelism(1)
                .leavingOut("copy", "restore")
                .patience(Duration.ofSeconds(8))
                // Its calls go to its own members.
                .withoutOutside()
                .run();

        assertThat(result.edits()).hasSize(2);
    }
}
