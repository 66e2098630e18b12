package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Reconciler;
import dev.reckon.Untyped;
import dev.reckon.schema.Crd;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Children that are no longer declared, and that stay for what they hold or for what uses them. */
class LeftoversIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1")
    @Crd(external = true, conditions = false)
    static final class Ledger extends CustomResource<Widget.Spec, Widget.Status> {}

    @Operator(owns = {Ledger.class, V1RoleBinding.class, V1ConfigMap.class})
    static class OfLedgers extends Scripted<Widget> {}

    private void runWithLedgers(Reconciler<Widget> logic) {
        kube.installCrds(Crds.of("Ledger", true));
        OfLedgers operator = new OfLedgers();
        operator.logic = logic;
        start(operator);
    }

    @Test
    void renamedResourceOfAnotherOperatorStaysAndIsNamedUntilSomeoneDeletesIt() {
        runWithLedgers((widget, pass) -> pass.apply(widget.spec().text(), new Ledger()));
        readyWidget("a", "{text: old}");

        edit("a", "{text: new}");

        assertThat(kube.awaitReady("widgets", "a").condition("Leftovers").text("message"))
                .contains("Ledger " + namespace + "/old", "may hold data", "PRUNE");
        assertThat(awaitEvent("ChildLeftOut")).contains("/old");
        kube.delete("ledgers", "old");
        kube.await("widgets", "a", widget -> !widget.condition("Leftovers").exists());
    }

    @Test
    void successorWithNoStatusIsAwaitedIfItsPredecessorHasOne() {
        runWithLedgers((widget, pass) ->
                pass.with(ChildOption.PRUNE).apply(widget.spec().text(), new Ledger()));
        readyWidget("a", "{text: old}");
        kube.patchStatus("ledgers", "old", "{status: {count: 1}}");
        settle();

        edit("a", "{text: new}");
        awaitNotReady("a", "has no status yet");
        kube.patchStatus("ledgers", "new", "{status: {count: 1}}");

        kube.awaitGone("ledgers", "old");
    }

    @Test
    void grantGoesWhileAnotherChildIsRefused() {
        runWithLedgers((widget, pass) -> {
            pass.apply("quota", new V1ConfigMap().putDataItem(widget.spec().text(), "1"));
            if (widget.spec().count() > 0) {
                pass.apply(
                        "owner",
                        new V1RoleBinding()
                                .roleRef(new V1RoleRef()
                                        .apiGroup("rbac.authorization.k8s.io")
                                        .kind("ClusterRole")
                                        .name("admin")));
            }
        });
        readyWidget("a", "{text: valid, count: 1}");

        edit("a", "{text: not valid, count: 0}");

        awaitNotReady("a", "refuses");
        assertThat(names("rolebindings")).isEmpty();
    }

    @Test
    void subjectLeavesItsBindingAlthoughANewNeedIsRefused() {
        runWithLedgers((widget, pass) -> {
            boolean edited = widget.spec().count() > 0;
            List<Child<?>> needs =
                    edited ? List.of(pass.apply("quota", new V1ConfigMap().putDataItem("not valid", "1"))) : List.of();
            pass.after(needs)
                    .apply(
                            "owners",
                            new V1RoleBinding()
                                    .roleRef(new V1RoleRef()
                                            .apiGroup("rbac.authorization.k8s.io")
                                            .kind("ClusterRole")
                                            .name("admin"))
                                    .addSubjectsItem(
                                            new RbacV1Subject().kind("User").name(edited ? "new" : "old")));
        });
        readyWidget("a", "{}");

        edit("a", "{count: 1}");

        awaitNotReady("a", "refuses");
        assertThat(kube.get("rolebindings", "owners").list("subjects"))
                .map(subject -> subject.text("name"))
                .containsExactly("new");
    }

    @Test
    void workloadStaysUntilOneOfAnotherKindIsReadyAndAMountedMapUntilNoPodHasIt() {
        WorkloadSimulator nodes = new WorkloadSimulator(kube);
        App app = run((widget, pass) -> {
            pass.apply(widget.spec().text(), data("1"));
            String env = "envFrom: [{configMapRef: {name: " + widget.spec().text() + "}}]";
            pass.apply(Untyped.parse(
                    widget.spec().count() == 0
                            ? Manifests.workload("Deployment", "web", "", env)
                            : Manifests.workload("StatefulSet", "web", "serviceName: a", env)));
        });
        widget("a", "{text: one}");
        kube.await("deployments", "web");
        nodes.makeReady("deployments", "web");
        kube.awaitReady("widgets", "a");

        edit("a", "{text: two}");
        eventually(() -> assertThat(childMessage(app, "a", "one")).contains("has not finished rolling out"));
        nodes.makeReady("deployments", "web");
        kube.awaitGone("configmaps", "one");

        edit("a", "{text: three, count: 1}");
        awaitNotReady("a", "StatefulSet");
        app.nudge("a");
        assertThat(names("configmaps")).containsExactly("three", "two");
        assertThat(names("deployments")).containsExactly("web");
        nodes.makeReady("statefulsets", "web");
        kube.awaitGone("configmaps", "two");
        assertThat(names("deployments")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsPrunedOnASpecThatIsUndoneDuringThePass(boolean watchLags) {
        App app = run((widget, pass) -> {
            if (widget.spec().count() > 0) {
                pass.with(ChildOption.PRUNE).apply(Manifests.claim("data", "")).readyWhen("nothing", any -> true);
            } else {
                if (watchLags) {
                    proxy.holdWatches("widgets");
                }
                edit("a", "{count: 1}");
            }
        });
        readyWidget("a", "{count: 1}");

        edit("a", "{count: 0}");

        kube.await("widgets", "a", widget -> widget.number("status.observedGeneration") == 3);
        proxy.releaseWatches("widgets");
        app.nudge("a");
        assertThat(requests("delete", "persistentvolumeclaims")).isEmpty();
    }
}
