package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Untyped;
import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.view.ChildState;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1DaemonSet;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Children are created once what they need is ready. */
class OrderIT extends OnACluster {
    @Operator(
            owns = {
                V1ConfigMap.class,
                V1Deployment.class,
                V1StatefulSet.class,
                V1DaemonSet.class,
                V1Job.class,
                V1Pod.class,
                V1Service.class,
                V1CustomResourceDefinition.class
            })
    static class Workloads extends Scripted<Widget> {}

    @Test
    void statefulSetWaitsForAllItsClaimsAndIsKeptWhenOneRegresses() {
        properties.put("reckon.workers", 1);
        App app = run((widget, pass) -> {
            List<Child<Untyped>> claims = Stream.of("one", "two")
                    .map(name -> pass.apply(Manifests.claim(name, "")))
                    .toList();
            pass.after(claims)
                    .apply(Untyped.parse(Manifests.workload(
                            "StatefulSet",
                            "db",
                            "serviceName: a, replicas: " + widget.spec().count())));
        });
        WorkloadSimulator simulator = new WorkloadSimulator(kube);
        widget("a", "{count: 1}");
        awaitNotReady("a", "PersistentVolumeClaim " + namespace + "/one: it is not Bound yet");
        simulator.bindClaim("one");
        awaitNotReady("a", "/two");
        assertThat(kube.list("statefulsets")).isEmpty();
        eventually(() -> assertThat(app.entry("a").children())
                .map(child -> child.name() + " " + child.status() + " " + child.order() + " " + child.blocking())
                .containsExactly("one READY 0 false", "two WAITING 0 true", "db HELD 1 false"));
        assertThat(app.entry("a").resource().requeues())
                .as("events wake it, not a timer")
                .isZero();

        simulator.bindClaim("two");
        simulator.makeReady("statefulsets", "db");
        kube.awaitReady("widgets", "a");
        kube.patchStatus("persistentvolumeclaims", "one", "{status: {phase: Lost}}");
        awaitNotReady("a", "Lost");
        edit("a", "{count: 3}");
        kube.await("statefulsets", "db", set -> set.number("spec.replicas") == 3);
    }

    static Stream<Arguments> workloads() {
        return Stream.of(
                Arguments.of("deployments", Untyped.parse(Manifests.workload("Deployment", "w", "")), "generation 1"),
                Arguments.of("statefulsets", Manifests.statefulSet("w"), "generation 1"),
                Arguments.of("daemonsets", Untyped.parse(Manifests.workload("DaemonSet", "w", "")), "generation 1"),
                Arguments.of("jobs", Manifests.job("w", "app"), "not completed"),
                Arguments.of("pods", pod(null).metadata(new V1ObjectMeta().name("w")), "not Ready"),
                Arguments.of(
                        "services",
                        Untyped.parse(
                                "{apiVersion: v1, kind: Service, metadata: {name: w}, spec: {type: LoadBalancer, ports: [{port: 80}]}}"),
                        "no address"));
    }

    @ParameterizedTest
    @MethodSource("workloads")
    void readinessIsBuiltIn(String resource, KubernetesObject workload, String lack) {
        Workloads operator = new Workloads();
        operator.logic = (widget, pass) -> pass.after(pass.apply(workload)).apply("next", data("1"));
        start(operator);
        widget("a", "{}");
        awaitNotReady("a", lack);
        assertThat(kube.list("configmaps")).isEmpty();

        new WorkloadSimulator(kube).makeReady(resource, "w");
        kube.awaitReady("widgets", "a");
        assertThat(kube.list("configmaps")).hasSize(1);
    }

    @Test
    void crdIsReadyOnceItIsEstablished() {
        Workloads operator = new Workloads();
        operator.logic = (widget, pass) -> pass.after(pass.apply(Untyped.parse(Crds.of("Offspring", true))))
                .apply("next", data("1"));
        App app = start(operator);
        readyWidget("a", "{}");

        assertThat(app.entry("a").passes())
                .last()
                .matches(pass -> pass.message().contains("not established"));
    }

    @Test
    void readyStatusOfAnOlderGenerationDoesNotCount() {
        run((widget, pass) -> pass.apply(Untyped.parse(Manifests.workload(
                "Deployment", "w", "minReadySeconds: " + widget.spec().count()))));
        widget("a", "{count: 1}");
        new WorkloadSimulator(kube).makeReady("deployments", "w");
        kube.awaitReady("widgets", "a");
        edit("a", "{count: 2}");

        awaitNotReady("a", "generation 2");
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Cog extends CustomResource<Map<String, Integer>, Void> {}

    @Operator(owns = Cog.class)
    static class Cogs extends Scripted<Widget> {}

    @Test
    void customChildIsReadyByItsConditionAtItsGeneration() {
        kube.installCrds(Crds.of("Cog", true));
        Cogs operator = new Cogs();
        operator.logic = (widget, pass) -> {
            Cog cog = new Cog();
            cog.spec(Map.of("teeth", widget.spec().count()));
            pass.apply("c", cog);
        };
        start(operator);
        widget("a", "{count: 1}");
        awaitNotReady("a", "no Ready condition yet");
        kube.patchStatus("cogs", "c", "{status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}");
        kube.awaitReady("widgets", "a");
        edit("a", "{count: 2}");

        awaitNotReady("a", "generation 2");
    }

    @Test
    void claimOfALateBindingClassCountsAsReady() {
        kube.apply("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: " + namespace
                + "}, provisioner: example.com/x, volumeBindingMode: WaitForFirstConsumer}");
        run((widget, pass) -> pass.after(pass.apply(Manifests.claim("data", "storageClassName: " + namespace)))
                .apply(Manifests.statefulSet("db")));
        widget("a", "{}");

        kube.await("statefulsets", "db");
        assertThat(kube.get("persistentvolumeclaims", "data").text("status.phase"))
                .isEqualTo("Pending");
    }

    @Test
    void failedJobShowsAsFailed() {
        App app = run((widget, pass) -> pass.apply(Manifests.job("migrate", "app")));
        widget("a", "{}");
        new WorkloadSimulator(kube).failJob("migrate");

        assertThat(awaitNotReady("a", "migrate: it has failed").text("reason")).isEqualTo("ChildFailed");
        assertThat(app.awaitEntry("a", view -> view.state() == State.FAILED).children())
                .extracting(ChildView::status)
                .containsExactly(ChildState.FAILED);
    }

    @Test
    void lambdaOverridesReadinessAndASupplierRunsOnlyOnceItHolds() {
        run((widget, pass) -> {
            Child<V1ConfigMap> first = pass.apply("first", data("1"))
                    .readyWhen("an address", map -> map.getData().containsKey("address"));
            pass.after(first)
                    .apply(
                            V1ConfigMap.class,
                            "second",
                            () -> data(first.get()
                                    .orElseThrow()
                                    .getData()
                                    .get("address")
                                    .strip()));
        });
        widget("a", "{}");
        awaitNotReady("a", "it lacks an address");
        kube.patch("configmaps", "first", "{data: {address: here}}");
        kube.awaitReady("widgets", "a");
        kube.patch("configmaps", "first", "{data: {address: null}}");
        awaitNotReady("a", "it lacks an address");

        assertThat(kube.get("configmaps", "second").text("data.key")).isEqualTo("here");
    }

    @Test
    void deploymentPastItsProgressDeadlineFailsThePrimary() {
        run((widget, pass) -> pass.apply(Manifests.deployment("web", "")));
        widget("a", "{}");
        kube.await("deployments", "web");

        kube.patchStatus(
                "deployments",
                "web",
                "{status: {observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}}");

        assertThat(awaitNotReady("a", "past its deadline").text("reason")).isEqualTo("ChildFailed");
    }
}
