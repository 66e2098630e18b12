package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Resources;
import dev.reckon.Untyped;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The gate on a real server. {@code SimulationTest} has its many cases. */
class GateIT extends OnACluster {
    @Operator(owns = V1Pod.class)
    static class PodsOnly extends Scripted<Widget> {}

    private static Untyped claim(String size) {
        return Untyped.parse("""
                {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
                 spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}
                """.formatted(size));
    }

    private static void pods(Widget widget, Pass pass) {
        for (int i = 0; i < widget.spec().count(); i++) {
            pass.with(ChildOption.RECREATE)
                    .apply(Manifests.pod(
                            "p" + i, "env: [{name: A, value: " + widget.spec().text() + "}]", ""));
        }
    }

    /** Starts three ready Pods under a budget that allows no disruption. No controller keeps its status here. */
    private void readyPodsUnderABudget() {
        WorkloadSimulator nodes = new WorkloadSimulator(kube);
        widget("a", "{text: one, count: 3}");
        for (String pod : List.of("p0", "p1", "p2")) {
            kube.await("pods", pod);
            nodes.makeReady("pods", pod);
        }
        kube.awaitReady("widgets", "a");
        kube.create(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: quorum}, spec: {minAvailable: 2, selector: {matchLabels: {app: a}}}}");
        allowDisruptions(0);
    }

    private void allowDisruptions(int count) {
        kube.patchStatus(
                "poddisruptionbudgets",
                "quorum",
                "{status: {observedGeneration: 1, currentHealthy: 3, desiredHealthy: 2, expectedPods: 3, disruptionsAllowed: "
                        + count + "}}");
    }

    private List<String> values() {
        return kube.list("pods").stream()
                .map(pod -> pod.text("spec.containers[0].env[0].value"))
                .toList();
    }

    @Test
    void claimIsNotRecreatedUntilTheReconcilerAcceptsTheLoss() {
        run((widget, pass) -> pass.with(
                        widget.spec().count() > 0 ? ChildOption.DISCARD_DATA : ChildOption.RECREATE,
                        ChildOption.RECREATE)
                .apply(claim(widget.spec().text())));
        widget("a", "{text: 1Gi}");
        String uid = kube.await("persistentvolumeclaims", "data").uid();
        new WorkloadSimulator(kube).bindClaim("data");
        kube.awaitReady("widgets", "a");

        edit("a", "{text: 500Mi}");

        assertThat(awaitNotReady("a", "may hold data").text("message")).contains("DISCARD_DATA", "storage");
        assertThat(requests("delete", "persistentvolumeclaims")).isEmpty();

        edit("a", "{text: 400Mi, count: 1}");
        proxy.awaitRequest(request -> request.is("delete", "persistentvolumeclaims")
                && request.body().text("preconditions.uid").equals(uid));
    }

    @Test
    void recreatedPodsKeepTheirBudget() {
        App app = run(GateIT::pods);
        readyPodsUnderABudget();

        edit("a", "{text: two}");
        assertThat(awaitNotReady("a", "quorum").text("reason")).isEqualTo("ChildNotReady");
        assertThat(values()).containsExactly("one", "one", "one");

        allowDisruptions(1);
        eventually(() -> assertThat(values()).containsExactly("two", "one", "one"));
        app.nudge("a");
        assertThat(values()).containsExactly("two", "one", "one");
        assertThat(requests("delete", "pods")).isEmpty();
        assertThat(awaitEvent("Recreating")).contains("p0");
        assertThat(app.isReady()).isTrue();
    }

    @Test
    void prunedPodKeepsItsBudgetAndATeardownDoesNot() {
        run((widget, pass) -> {
            pods(widget, pass);
            pass.after(pass.apply("first", data("1"))).apply("second", data("1"));
        });
        readyPodsUnderABudget();

        edit("a", "{count: 2}");
        assertThat(awaitNotReady("a", "quorum").text("message")).contains("p2");
        assertThat(names("pods")).hasSize(3);

        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        assertThat(names("pods")).isEmpty();
    }

    @Test
    void operatorThatMayNotEvictWaitsAndNamesThePermission() {
        String rules =
                "[{apiGroups: ['', test.reckon.dev], resources: [%s, events, widgets, widgets/status, widgets/finalizers], verbs: ['*']}]";
        grantOnly(rules.formatted("pods"));
        PodsOnly operator = new PodsOnly();
        operator.logic = GateIT::pods;
        start(operator);
        readyPodsUnderABudget();
        allowDisruptions(3);

        edit("a", "{text: two, count: 2}");
        awaitNotReady("a", "\"create\" on pods/eviction");
        assertThat(values()).containsExactly("one", "one", "one");

        grantOnly(rules.formatted("pods, pods/eviction"));
        eventually(() -> assertThat(values()).startsWith("two", "two"));
        assertThat(requests("delete", "pods")).isEmpty();
    }

    @Test
    void jobThatIsLeftOutRunsToItsEndOnceAndThenGoes() {
        App app = run((widget, pass) -> pass.runOnce(
                "migrate-" + widget.spec().count(),
                () -> Resources.fromJson(Resources.toJson(Manifests.job("any", "app")), V1Job.class)));
        WorkloadSimulator nodes = new WorkloadSimulator(kube);
        widget("a", "{count: 1}");
        kube.await("jobs", "migrate-1");
        nodes.makeReady("jobs", "migrate-1");
        edit("a", "{count: 2}");
        kube.await("jobs", "migrate-2");

        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        eventually(() -> assertThat(childMessage(app, "a", "migrate-2")).contains("has not ended"));
        assertThat(kube.get("jobs", "migrate-2").has("metadata.deletionTimestamp"))
                .isFalse();

        nodes.makeReady("jobs", "migrate-2");
        kube.awaitGone("jobs", "migrate-2");
        edit("a", "{count: 2}");
        kube.awaitReady("widgets", "a");
        assertThat(names("jobs")).doesNotContain("migrate-2");
    }

    @Test
    void retainedChildIsNeitherPrunedNorRecreatedWhateverElseItHas() {
        App app = run((widget, pass) -> {
            pass.apply("other", data("1"));
            if (widget.spec().text() != null) {
                pass.with(ChildOption.RETAIN, ChildOption.PRUNE, ChildOption.RECREATE)
                        .apply("kept", data(widget.spec().text()).immutable(true));
            }
        });
        readyWidget("a", "{text: one}");

        edit("a", "{text: two}");
        awaitNotReady("a", "marked to be kept");
        edit("a", "{text: null}");
        kube.awaitReady("widgets", "a");

        eventually(() -> assertThat(childMessage(app, "a", "kept")).contains("marked to be kept"));
        assertThat(requests("delete", "configmaps")).isEmpty();
    }

    @Test
    void prunedChildThatHangsHoldsOnlyWhatItCameAfter() {
        run((widget, pass) -> {
            pass.apply("stays", data("1"));
            if (widget.spec().count() > 0) {
                pass.after(pass.apply("needed", data("1"))).apply("hangs", data("1"));
                pass.apply("unrelated", data("1"));
            }
        });
        readyWidget("a", "{count: 1}");
        kube.patch("configmaps", "hangs", "{metadata: {finalizers: [example.com/hold]}}");

        edit("a", "{count: 0}");

        kube.awaitGone("configmaps", "unrelated");
        kube.awaitReady("widgets", "a");
        assertThat(names("configmaps")).containsExactly("hangs", "needed", "stays");
        kube.patch("configmaps", "hangs", "{metadata: {finalizers: null}}");
        kube.awaitGone("configmaps", "needed");
    }
}
