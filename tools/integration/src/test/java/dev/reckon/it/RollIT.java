package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.view.State;
import dev.reckon.testing.Plan;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1SecretVolumeSource;
import io.kubernetes.client.openapi.models.V1Volume;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rolls and evictions, with Pods that are ready when the test says so. */
class RollIT extends OnACluster {
    @Operator(owns = V1Pod.class, plannable = true)
    static class Members extends Scripted<Widget> {}

    @Operator(owns = V1Pod.class)
    static class PodsOnly extends Scripted<Widget> {}

    private WorkloadSimulator nodes;
    private volatile boolean drained = true;
    private final List<String> hooks = new CopyOnWriteArrayList<>();

    private void members(Widget widget, Pass pass) {
        List<V1Pod> pods = IntStream.range(0, widget.spec().count())
                .mapToObj(i -> {
                    V1Pod pod = pod(null);
                    pod.getMetadata().name("p" + i).putLabelsItem("app", "a");
                    pod.getSpec().getContainers().get(0).image(widget.spec().text());
                    return pod;
                })
                .toList();
        if (!isAnnotated(widget, "skip") || pass.owned(V1Pod.class).isEmpty()) {
            pass.roll(pods)
                    .minReady(Duration.ZERO)
                    .last("p0")
                    .beforeStop(pod -> hooks.add("stop " + Ref.of(pod).name()) && drained)
                    .beforeRemoval(pod -> hooks.add("remove " + Ref.of(pod).name()));
        }
    }

    private App threeReadyMembers() {
        nodes = closing(new WorkloadSimulator(kube));
        grantOnly("""
            [{apiGroups: ['', test.reckon.dev, apps, batch], resources: ['*'], verbs: [get, list, watch]},
             {apiGroups: [test.reckon.dev], resources: [widgets, widgets/status], verbs: [patch]},
             {apiGroups: [''], resources: [pods, pods/eviction, events], verbs: [create, patch, delete]}]""");
        Members operator = new Members();
        operator.logic = this::members;
        App app = start(operator);
        widget("a", "{text: one, count: 3}");
        List.of("p0", "p1", "p2").forEach(pod -> nodes.makeReady("pods", pod));
        kube.awaitReady("widgets", "a");
        return app;
    }

    private void awaitImages(String... images) {
        kube.awaitList(
                "pods",
                pods -> pods.stream()
                        .map(pod -> pod.text("spec.containers[0].image"))
                        .toList()
                        .equals(List.of(images)));
    }

    @Test
    void memberThatDoesNotComeBackStopsTheRollAndUndoingReplacesItAlone() {
        App app = threeReadyMembers();
        List<String> uids = kube.list("pods").stream().map(Json::uid).toList();

        edit("a", "{text: bad}");
        awaitNotReady("a", "/p1: it is not Ready");
        eventually(
                () -> assertThat(childMessage(app, "a", "p2")).contains("its turn has come, but", "p1 is not ready"));
        awaitImages("one", "bad", "one");

        edit("a", "{text: one}");
        awaitImages("one", "one", "one");
        nodes.makeReady("pods", "p1");
        kube.awaitReady("widgets", "a");
        assertThat(kube.list("pods")).map(Json::uid).contains(uids.get(0), uids.get(2));
        assertThat(hooks).containsOnly("stop p1");
    }

    @Test
    void hookAndBudgetHoldTheRollAndTheLastGoesLast() {
        threeReadyMembers();
        kube.create(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: quorum}, spec: {minAvailable: 3, selector: {matchLabels: {app: a}}}}");
        nodes.automatic();
        kube.await("poddisruptionbudgets", "quorum", budget -> budget.number("status.currentHealthy") == 3);
        drained = false;
        edit("a", "{text: two}");
        awaitNotReady("a", "beforeStop has not agreed");

        drained = true;
        awaitNotReady("a", "quorum");
        kube.patch("poddisruptionbudgets", "quorum", "{spec: {minAvailable: 2}}");

        kube.withTimeout(Duration.ofMinutes(1)).awaitReady("widgets", "a");
        awaitImages("two", "two", "two");
        assertThat(hooks.stream().distinct()).containsExactly("stop p1", "stop p2", "stop p0");
    }

    @Test
    void membersStayForASpecThatTheServerRefusesAndForAnEarlyReturn() {
        threeReadyMembers();
        edit("a", "{text: ' spaces '}");
        awaitNotReady("a", "would refuse its replacement");

        annotate("a", "skip", "it");
        edit("a", "{text: two}");
        awaitNotReady("a", "which the pass has not declared");
        awaitImages("one", "one", "one");
        assertThat(hooks).isEmpty();
    }

    @Test
    void memberIsNotStoppedWhileAChildThatItMountsIsMissing() {
        closing(new WorkloadSimulator(kube).automatic());
        run((widget, pass) -> {
            pass.once(V1Secret.class, "auth", () -> new V1Secret().putStringDataItem("password", "first"));
            pass.apply(Manifests.claim("data", ""));
            V1Pod pod = pod(null);
            pod.getMetadata().name("p0");
            pod.getSpec()
                    .addVolumesItem(new V1Volume().name("auth").secret(new V1SecretVolumeSource().secretName("auth")));
            pod.getSpec().getContainers().get(0).image(widget.spec().text());
            pass.roll(List.of(pod)).minReady(Duration.ZERO);
        });
        readyWidget("a", "{text: one}");
        kube.delete("secrets", "auth");
        awaitNotReady("a", "it is missing");

        awaitPassFor(edit("a", "{text: two}"));
        assertThat(kube.get("pods", "p0").text("spec.containers[0].image")).isEqualTo("one");

        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: auth}, stringData: {password: first}}");
        awaitImages("two");
    }

    @Test
    void scaleDownEndsOnlyOnceTheLastLeaverHasGone() {
        App app = threeReadyMembers();
        kube.patch("pods", "p2", "{metadata: {finalizers: [example.com/slow]}}");

        edit("a", "{count: 2}");
        kube.await("pods", "p2", pod -> pod.has("metadata.deletionTimestamp"));
        app.nudge("a");
        assertThat(kube.get("widgets", "a").condition("Ready").text("message")).contains("p2: it is leaving");

        kube.patch("pods", "p2", "{metadata: {finalizers: null}}");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void failedMemberIsReplacedAndFormerOnesLeaveOneByOne() {
        threeReadyMembers();
        String failed =
                kube.patchStatus("pods", "p0", "{status: {phase: Failed}}").uid();
        kube.await("pods", "p0", pod -> !pod.uid().equals(failed));

        edit("a", "{count: 1}");
        awaitNotReady("a", "/p0: it is not Ready");
        assertThat(names("pods")).hasSize(3);
        nodes.makeReady("pods", "p0");

        awaitImages("one");
        assertThat(hooks).containsExactlyInAnyOrder("stop p1", "remove p1", "stop p2", "remove p2");
        kube.awaitReady("widgets", "a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"statefulsets", "pods"})
    void membersStayUntilTheWorkloadThatReplacesTheirRollIsReady(String successor) {
        nodes = closing(new WorkloadSimulator(kube));
        App app = run((widget, pass) -> {
            members(widget, pass);
            if (widget.spec().count() == 0 && successor.equals("pods")) {
                V1Pod pod = pod(null);
                pod.getMetadata().name("next");
                pass.roll("other", List.of(pod));
            } else if (widget.spec().count() == 0) {
                pass.apply(Manifests.statefulSet("next"));
            }
        });
        widget("a", "{text: one, count: 1}");
        nodes.makeReady("pods", "p0");
        kube.awaitReady("widgets", "a");

        edit("a", "{count: 0}");
        awaitNotReady("a", "next");
        app.nudge("a");
        assertThat(childMessage(app, "a", "p0")).contains("next is not ready yet");
        assertThat(hooks).isEmpty();

        nodes.makeReady(successor, "next");
        kube.awaitGone("pods", "p0");
    }

    @Test
    void memberThatNeverStartedWaitsForNoWorkload() {
        nodes = closing(new WorkloadSimulator(kube));
        run((widget, pass) -> {
            members(widget, pass);
            if (widget.spec().count() == 1) {
                pass.apply(Manifests.deployment("client", ""));
            }
        });
        widget("a", "{text: one, count: 2}");
        nodes.makeReady("pods", "p0");
        kube.await("pods", "p1");

        edit("a", "{text: two, count: 1}");

        awaitImages("two");
    }

    @Test
    void formerMemberThatIsDownHoldsTheRollUntilItMayGo() {
        nodes = closing(new WorkloadSimulator(kube));
        PodsOnly operator = new PodsOnly();
        operator.prunes = false;
        operator.logic = (widget, pass) -> {
            members(widget, pass);
            if (isAnnotated(widget, "prune")) {
                pass.prune();
            }
        };
        start(operator);
        widget("a", "{text: one, count: 3}");
        List.of("p0", "p1").forEach(pod -> nodes.makeReady("pods", pod));

        edit("a", "{text: two, count: 2}");
        awaitNotReady("a", "/p2 is not ready");
        awaitImages("one", "one", "one");

        annotate("a", "prune", "now");
        awaitImages("one", "two");
        assertThat(hooks).startsWith("remove p2");
    }

    @Test
    void planListsTheMembersInTheirOrderAndCallsNoHook() {
        threeReadyMembers().close();
        edit("a", "{text: two}");
        Members operator = new Members();
        operator.logic = this::members;

        assertThat(Plan.of(plane.kubeconfig(), namespace, operator).toString())
                .containsSubsequence("Pods would restart", "/p1", "/p2", "/p0");
        assertThat(hooks).isEmpty();
        awaitImages("one", "one", "one");
    }

    @Test
    void evictionByHandWaitsForTheBudget() {
        kube.create(Codec.encode(Manifests.pod("p", "", "")).toString());
        kube.create(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: quorum}, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}");
        closing(new WorkloadSimulator(kube).automatic());
        kube.await("poddisruptionbudgets", "quorum", budget -> budget.number("status.currentHealthy") == 1);
        run((widget, pass) -> pass.get(V1Pod.class, "p").ifPresent(pass::evict));
        widget("a", "{}");

        assertThat(awaitNotReady("a", "quorum").text("reason")).isEqualTo("Waiting");
        kube.delete("poddisruptionbudgets", "quorum");
        kube.awaitGone("pods", "p");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void newReasonToWaitStartsTheBackOffAgain() {
        App app = run((widget, pass) -> pass.waitFor("member " + script.passes.get()));
        widget("a", "{}");

        eventually(() -> assertThat(script.passes.get()).isGreaterThan(7));
        assertThat(app.entry("a").resource().state()).isEqualTo(State.WAITING);
    }
}
