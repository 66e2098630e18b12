package dev.reckon.sample.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.sample.Program;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Real etcd under the packaged application, which has only the generated RBAC, beside a webhook that rewrites images.
 */
class EtcdIT {
    private final int firstPort = ThreadLocalRandom.current().nextInt(10_000, 14_000);
    private final List<String> outages = new CopyOnWriteArrayList<>();
    private Kube kube;
    private Path kubeconfig;
    private Program operator;

    private void startOperator() throws IOException {
        operator = Program.startJar(
                Path.of("target", "sample-app.jar"),
                kubeconfig,
                "--spring.profiles.active=stateful",
                "--reckon.leader-election.enabled=true",
                "--reckon.leader-election.lease-duration=6s",
                "--reckon.leader-election.renew-deadline=4s",
                "--reckon.leader-election.retry-period=500ms",
                "--samples.etcd.local-ports=" + firstPort);
    }

    @AfterEach
    void stopOperator() {
        operator.close();
    }

    private Json edit(String spec) {
        return kube.patch("etcdclusters", "e", "{spec: " + spec + "}");
    }

    private Json ready() {
        return kube.awaitReady("etcdclusters", "e");
    }

    private void awaitMessage(String text) {
        kube.await(
                "etcdclusters",
                "e",
                found -> found.condition("Ready").text("message").contains(text));
    }

    private List<String> uids() {
        return kube.list("pods").stream().map(Json::uid).toList();
    }

    private String leaseHolder() {
        return kube.in("reckon-sample").list("leases").get(0).text("spec.holderIdentity");
    }

    private void checkMajority() {
        List<Json> pods = kube.list("pods");
        long up = pods.stream()
                .filter(pod -> !pod.has("metadata.deletionTimestamp")
                        && !pod.condition("Ready").text("message").contains("exited")
                        && pod.condition("Ready").exists())
                .count();
        if (up <= Math.max(3, pods.size()) / 2) {
            outages.add(up + " of " + pods.size());
        }
    }

    @Test
    void majorityStaysUpAndNoAcknowledgedWriteIsLost() throws Exception {
        ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
        try (ControlPlane plane = ControlPlane.start();
                WorkloadSimulator nodes =
                        new WorkloadSimulator(plane.kube().in("default")).run("mirror/etcd", plane.etcd());
                ImageMirror mirror = new ImageMirror(plane, plane.kube().in("default"));
                Writer writer = new Writer(firstPort)) {
            kube = plane.kube().in("default").withTimeout(Duration.ofMinutes(2));
            for (String kind : List.of("databases", "pages", "workerpools", "etcdclusters")) {
                kube.installCrds(
                        Files.readString(Path.of("../deploy/generated/crds", kind + ".samples.reckon.dev.yaml")));
            }
            plane.kube().apply("{apiVersion: v1, kind: Namespace, metadata: {name: reckon-sample}}");
            plane.kube().apply(Files.readString(Path.of("../deploy/generated/rbac/rbac.yaml")));
            kubeconfig = plane.serviceAccountKubeconfig("reckon-sample", "reckon-sample");
            startOperator();
            kube.create(
                    "{apiVersion: samples.reckon.dev/v1, kind: EtcdCluster, metadata: {name: e}, spec: {version: v3.5.1, storage: 1Gi}}");
            String leader = ready().text("status.leader");
            Future<?> watching = watcher.scheduleWithFixedDelay(this::checkMajority, 0, 100, TimeUnit.MILLISECONDS);

            List<String> before = uids();
            edit("{version: v3.5.2}");
            assertThat(ready().text("status.version")).isEqualTo("v3.5.2");
            assertThat(uids()).doesNotContainAnyElementsOf(before);
            assertThat(kube.list("pods").stream()
                            .max(Comparator.comparing(pod -> pod.text("metadata.creationTimestamp")
                                    + pod.name().equals(leader)))
                            .orElseThrow()
                            .name())
                    .isEqualTo(leader);

            before = uids();
            edit("{flags: {no-such-flag: 'true'}}");
            awaitMessage("exited with status");
            edit("{flags: null}");
            ready();
            assertThat(uids()).filteredOn(before::contains).hasSize(2);

            edit("{version: v3.4.9}");
            awaitMessage("cannot go back");
            edit("{version: v3.5.2}");
            ready();

            String started = kube.get("pods", "e-0").text("metadata.resourceVersion");
            nodes.crash("e-0");
            // It can be back before the cluster's condition is looked at.
            kube.await(
                    "pods",
                    "e-0",
                    pod -> !pod.text("metadata.resourceVersion").equals(started)
                            && pod.condition("Ready").text("status").equals("True"));
            ready();
            String broken =
                    kube.patchStatus("pods", "e-1", "{status: {phase: Failed}}").uid();
            kube.await(
                    "pods",
                    "e-1",
                    pod -> !pod.uid().equals(broken)
                            && pod.condition("Ready").text("status").equals("True"));

            before = uids();
            edit("{members: 5}");
            ready();
            assertThat(writer.call(4, "cluster/member/list", "{}").orElseThrow().list("members"))
                    .hasSize(5);
            edit("{members: 3}");
            kube.awaitList("persistentvolumeclaims", claims -> claims.size() == 3);
            ready();
            assertThat(uids()).isEqualTo(before);

            String holder = leaseHolder();
            try (Program killed = operator) {
                startOperator();
                operator.awaitOutput("Started ");
                edit("{flags: {snapshot-count: '5000'}}");
                kube.awaitList("pods", pods -> pods.toString().contains("snapshot-count=5000"));
                assertThat(killed.output()).doesNotContain("may not evict");
            }
            edit("{flags: {snapshot-count: '6000'}}");
            ready();
            assertThat(leaseHolder()).isNotEqualTo(holder);
            assertThat(kube.list("pods"))
                    .hasSize(3)
                    .allMatch(pod -> pod.toJson().contains("snapshot-count=6000"))
                    .allMatch(pod -> pod.text("spec.containers[0].image").equals("mirror/etcd:v3.5.2"));

            Set<String> acknowledged = writer.acknowledged();
            assertThat(acknowledged).hasSizeGreaterThan(20);
            assertThat(writer.call(0, "kv/range", "{\"key\": \"aw==\", \"range_end\": \"bA==\"}")
                            .orElseThrow()
                            .list("kvs"))
                    .map(pair -> pair.text("key"))
                    .containsAll(acknowledged);
            assertThat(watching).isNotDone();
            assertThat(outages).isEmpty();
            assertThat(operator.output()).doesNotContain("may not evict");
        } finally {
            watcher.shutdownNow();
        }
    }
}
