package dev.reckon.it;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.Resources;
import dev.reckon.Roll;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Rolls beside what real clusters have: admission, drains, quotas, budgets and volumes that grow.
 * {@code SimulationTest} has the timing.
 */
class RollHazardsIT extends OnACluster {
    private final List<String> hooks = new CopyOnWriteArrayList<>();
    private WorkloadSimulator nodes;
    private volatile boolean agrees = true;
    private volatile boolean stops = true;
    private volatile Duration brokenAfter = Duration.ofMinutes(2);
    private volatile ChildOption[] options = {};

    private void members(Widget widget, Pass pass) {
        List<Child<?>> claims = new ArrayList<>();
        List<V1Pod> pods = new ArrayList<>();
        for (int i = 0; i < widget.spec().count(); i++) {
            V1PersistentVolumeClaim claim = Resources.fromJson(
                    Resources.toJson(Manifests.claim("p" + i, "storageClassName: " + namespace)),
                    V1PersistentVolumeClaim.class);
            claim.getSpec()
                    .getResources()
                    .putRequestsItem("storage", new Quantity(isAnnotated(widget, "large") ? "2Gi" : "1Gi"));
            claims.add(pass.with(ChildOption.PRUNE).apply(claim));
            V1Pod pod = Resources.fromJson(
                    Resources.toJson(Manifests.pod(
                            "p" + i,
                            "resources: {requests: {cpu: '" + widget.spec().text() + "'}}",
                            "volumes: [{name: data, persistentVolumeClaim: {claimName: p" + i + "}}]")),
                    V1Pod.class);
            requireNonNullElse(widget.getMetadata().getLabels(), Map.<String, String>of())
                    .forEach(pod.getMetadata()::putLabelsItem);
            pods.add(pod);
        }
        Roll roll = pass.with(options)
                .after(claims)
                .roll(pods)
                .minReady(Duration.ZERO)
                .brokenAfter(brokenAfter)
                .beforeStop(pod -> hooks.add("stop " + Ref.of(pod).name()) && stops);
        if (isAnnotated(widget, "early")) {
            pass.waitFor("a connection");
            return;
        }
        roll.beforeRemoval(pod -> hooks.add("remove " + Ref.of(pod).name()) && agrees);
        pass.prune();
    }

    private App ready(int members) {
        kube.apply("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: " + namespace
                + "}, provisioner: example.com/none, allowVolumeExpansion: true}");
        nodes = closing(new WorkloadSimulator(kube).automatic());
        App app = runAsWritten(this::members);
        readyWidget("a", "{text: '1', count: " + members + "}");
        settle();
        return app;
    }

    private List<String> uids() {
        return kube.list("pods").stream().map(Json::uid).toList();
    }

    private void budget(String name, String rule) {
        kube.create("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " + name + "}, spec: {" + rule
                + ", selector: {matchLabels: {app: a}}}}");
    }

    @Test
    void memberThatAdmissionHasRewrittenGetsOnlyItsLabels() {
        properties.put("reckon.resync", "2s");
        ready(3);

        kube.as("mirror")
                .patch(
                        "pods",
                        "p0",
                        "{spec: " + kube.get("pods", "p0").at("spec").toJson().replace("\"app\"", "\"mirror/app\"")
                                + "}");
        List<String> before = uids();

        kube.patch("widgets", "a", "{metadata: {labels: {tier: gold}}}");
        kube.awaitList("pods", pods -> pods.stream().allMatch(pod -> pod.has("metadata.labels.tier")));
        kube.patch("widgets", "a", "{metadata: {labels: null}}");
        kube.awaitList("pods", pods -> pods.stream().noneMatch(pod -> pod.has("metadata.labels.tier")));
        int passes = script.passes.get();
        eventually(() -> assertThat(script.passes.get()).isGreaterThan(passes + 2));

        assertThat(uids()).isEqualTo(before);
        assertThat(kube.get("pods", "p0").text("spec.containers[0].image")).isEqualTo("mirror/app");
        assertThat(requests("patch", "pods"))
                .noneMatch(request -> request.body().has("spec"));
    }

    @Test
    void drainedMemberReturnsAlthoughTheClaimOfANewOneFindsNoVolume() {
        ready(3);
        nodes.close();
        edit("a", "{count: 4}");
        kube.await("persistentvolumeclaims", "p3");
        String drained = kube.get("pods", "p0").uid();

        kube.delete("pods", "p0");

        kube.await("pods", "p0", pod -> !pod.uid().equals(drained));
        assertThat(names("pods")).doesNotContain("p3");
    }

    @Test
    void claimOfALeaverThatADrainHasTakenWaitsForTheHookAlsoAcrossARestart() {
        App first = ready(3);
        agrees = false;
        edit("a", "{count: 2}");
        awaitNotReady("a", "beforeRemoval");
        first.close();

        kube.delete("pods", "p2");
        start(script);

        awaitNotReady("a", "it was mounted by Pod");
        annotate("a", "early", "'yes'");
        awaitNotReady("a", "a connection");
        annotate("a", "early", "null");
        awaitNotReady("a", "it was mounted by Pod");
        assertThat(requests("delete", "persistentvolumeclaims")).isEmpty();
        agrees = true;
        kube.awaitGone("persistentvolumeclaims", "p2");
        assertThat(kube.awaitReady("widgets", "a").toJson()).doesNotContain("p2");
    }

    @Test
    void memberIsStoppedOnlyIfItsReplacementFitsTheQuotaWithoutIt() {
        ready(3);
        kube.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: '3'}}}");
        kube.patchStatus("resourcequotas", "q", "{status: {hard: {requests.cpu: '3'}, used: {requests.cpu: '3'}}}");
        eventually(() -> assertThatThrownBy(() -> kube.request(
                        "POST",
                        "/api/v1/namespaces/" + namespace + "/pods?dryRun=All",
                        Resources.toJson(Manifests.pod("probe", "", ""))))
                .hasMessageContaining("quota"));

        edit("a", "{text: '2'}");
        awaitNotReady("a", "exceeded quota");
        assertThat(hooks).isEmpty();

        // The server names any one of the quotas, and most of these have room once a member is gone.
        for (int i = 0; i < 4; i++) {
            kube.create(
                    "{apiVersion: v1, kind: ResourceQuota, metadata: {name: n" + i + "}, spec: {hard: {pods: '3'}}}");
            kube.patchStatus("resourcequotas", "n" + i, "{status: {hard: {pods: '3'}, used: {pods: '3'}}}");
        }
        AtomicInteger cpus = new AtomicInteger(2);
        eventually(() -> {
            long generation =
                    edit("a", "{text: '" + cpus.incrementAndGet() + "'}").number("metadata.generation");
            assertThat(kube.await("widgets", "a", seen -> seen.number("status.observedGeneration") == generation)
                            .toJson())
                    .contains("q, which limits requests.cpu to 3");
        });
        assertThat(hooks).isEmpty();

        edit("a", "{text: 500m}");
        kube.awaitGone("pods", "p0");
    }

    @Test
    void retainedMemberIsRefusedBeforeAnyHook() {
        options = new ChildOption[] {ChildOption.RETAIN};
        ready(3);

        edit("a", "{text: '2'}");

        assertThat(awaitNotReady("a", "without RETAIN").text("reason")).isEqualTo("ChildRefused");
        assertThat(hooks).isEmpty();
    }

    @Test
    void budgetsThatCanNeverAllowAnEvictionAreNamedAndNothingIsAnnounced() {
        ready(3);
        nodes.close();
        budget("one", "maxUnavailable: 1");
        edit("a", "{text: '2'}");
        awaitNotReady("a", "has no scale subresource");

        budget("two", "minAvailable: 1");

        awaitNotReady("a", "more than one PodDisruptionBudget");
        assertThat(kube.list("events")).noneMatch(event -> event.text("reason").equals("Rolling"));
        assertThat(proxy.requests(request -> request.subresource().equals("eviction")))
                .isNotEmpty()
                .noneMatch(request -> request.body().has("deleteOptions.preconditions.resourceVersion"));
    }

    @Test
    void memberWhoseFileSystemWaitsIsRolledAlsoWithANewVersion() {
        ready(2);
        nodes.close();
        List<String> before = uids();
        annotate("a", "large", "'yes'");
        awaitNotReady("a", "has yet to grow from 1Gi to 2Gi");

        kube.patchStatus(
                "persistentvolumeclaims",
                "p1",
                "{status: {conditions: [{type: FileSystemResizePending, status: 'True', lastTransitionTime: '"
                        + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "'}]}}");
        kube.await("pods", "p1", pod -> !before.contains(pod.uid()));
        assertThat(uids()).contains(before.get(0));

        edit("a", "{text: '2'}");
        nodes.automatic();
        kube.awaitList(
                "pods",
                pods -> pods.size() == 2
                        && pods.stream()
                                .allMatch(pod -> pod.text("spec.containers[0].resources.requests.cpu")
                                        .equals("2")));
    }

    @Test
    void memberThatHasEndedDoesNotWaitForAnUnreadyOneWhoseHookSaysNo() {
        brokenAfter = Duration.ZERO;
        stops = false;
        ready(3);
        nodes.close();
        List<String> before = uids();
        kube.patchStatus("pods", "p0", "{status: {conditions: [{type: Ready, status: 'False'}]}}");
        edit("a", "{text: '2'}");
        eventually(() -> assertThat(hooks).contains("stop p0"));

        kube.patchStatus("pods", "p2", "{status: {phase: Failed}}");

        kube.await("pods", "p2", pod -> !before.contains(pod.uid()));
        assertThat(uids()).contains(before.get(0), before.get(1));
    }

    @Test
    void trialBeginsWhenTheFirstNewMemberPassesTheReconcilersOwnTest() {
        nodes = closing(new WorkloadSimulator(kube));
        run((widget, pass) -> pass.roll(List.of(
                        pod("p0", widget.spec().text()), pod("p1", widget.spec().text())))
                .minReady(Duration.ofMinutes(1))
                .members()
                .get(0)
                .readyWhen("its log", pod -> agrees));
        widget("a", "{text: old}");
        List.of("p0", "p1").forEach(pod -> nodes.makeReady("pods", pod));
        kube.awaitReady("widgets", "a");
        List<String> before = uids();
        agrees = false;
        edit("a", "{text: new}");
        kube.await("pods", "p0", pod -> !before.contains(pod.uid()));
        kube.patchStatus(
                "pods",
                "p0",
                "{status: {phase: Running, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'}]}}");
        kube.await(
                "widgets",
                "a",
                widget -> widget.toJson().contains("fails")
                        && widget.toJson().contains(kube.get("pods", "p0").uid()));

        agrees = true;
        annotate("a", "again", "'yes'");

        awaitNotReady("a", "has not been ready for 60 s");
        assertThat(uids()).contains(before.get(1));
    }

    @Test
    void rollThatItsHookHoldsUpGivesItsPlaceAmongTheRestartsToAnother() {
        properties.put("reckon.restarts.max-concurrent", 1);
        closing(new WorkloadSimulator(kube).automatic());
        App app = run((widget, pass) -> pass.roll(List.of(pod(widget.name(), agrees ? "old" : "new")))
                .brokenAfter(Duration.ofSeconds(1))
                .beforeStop(pod -> widget.name().equals("b")));
        readyWidget("a", "{}");
        readyWidget("b", "{}");
        agrees = false;
        app.nudge("a");
        awaitNotReady("a", "beforeStop");

        app.nudge("b");

        kube.await("pods", "b", pod -> pod.text("spec.containers[0].args[0]").equals("new"));
    }

    private static V1Pod pod(String name, String argument) {
        return Resources.fromJson(Resources.toJson(Manifests.pod(name, "args: [" + argument + "]", "")), V1Pod.class);
    }
}
