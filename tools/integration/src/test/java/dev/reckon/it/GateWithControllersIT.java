package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.reckon.ChildOption;
import dev.reckon.CleanUp;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Untyped;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the gate has to do with the real garbage collector, StatefulSet controller and protection of claims. */
class GateWithControllersIT extends OnACluster {
    private static ControlPlane own;

    @Operator(
            confineChildren = false,
            owns = {
                V1CustomResourceDefinition.class,
                V1PersistentVolumeClaim.class,
                V1Secret.class,
                V1ConfigMap.class,
                V1Namespace.class
            })
    static class Chart extends Scripted<Widget> {}

    @Operator(owns = V1Job.class)
    static class LastJob extends Scripted<Widget> implements CleanUp<Widget> {
        @Override
        public void cleanUp(Widget widget, Pass pass) {
            if (!pass.apply(Manifests.job("archive", "archiver")).isReady()) {
                pass.waitFor("the archive");
            }
        }
    }

    @BeforeAll
    static void startPlane() {
        own = ControlPlane.start();
        // In CI they may not be skipped, and starting it says what is missing.
        assumeTrue(
                own.canStartControllerManager() || System.getenv("CI") != null,
                "Needs kube-controller-manager, which conda-forge has: put micromamba on PATH.");
        own.kube().installCrds(Crds.of("Widget", true));
        own.startControllerManager("statefulset");
    }

    @AfterAll
    static void stopPlane() {
        own.close();
    }

    @Override
    ControlPlane plane() {
        return own;
    }

    @Test
    void recreatedStatefulSetKeepsItsPodsAndClaims() {
        run((widget, pass) -> pass.with(ChildOption.RECREATE)
                .apply(Untyped.parse(Manifests.workload(
                        "StatefulSet", "db", """
                serviceName: a, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}, updateStrategy: {type: OnDelete},
                volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}]
                """.formatted(widget.spec().text())))));
        widget("a", "{text: 1Gi}");
        String pod = kube.await("pods", "db-0").uid();
        String claim = kube.await("persistentvolumeclaims", "data-db-0", found -> found.has("metadata.ownerReferences"))
                .uid();
        String old = kube.get("statefulsets", "db").uid();

        edit("a", "{text: 2Gi}");

        String replacement = kube.await(
                        "statefulsets", "db", found -> !found.uid().equals(old))
                .uid();
        assertThat(kube.await(
                                "pods",
                                "db-0",
                                found -> found.text("metadata.ownerReferences").contains(replacement))
                        .uid())
                .isEqualTo(pod);
        Json kept = kube.get("persistentvolumeclaims", "data-db-0");
        assertThat(kept.uid()).isEqualTo(claim);
        assertThat(kept.has("metadata.deletionTimestamp")).isFalse();
    }

    @Test
    void correctedStatefulSetThatIsStuckOnItsBrokenPodNamesThePodAndTheCure() {
        run((widget, pass) -> pass.apply(Untyped.parse(Manifests.workload(
                "StatefulSet", "db", "serviceName: a", "args: [" + widget.spec().text() + "]"))));
        widget("a", "{text: broken}");
        kube.await("pods", "db-0");

        edit("a", "{text: corrected}");

        awaitNotReady("a", "if the Pod db-0 stays so, delete it");
        assertThat(kube.get("pods", "db-0").text("spec.containers[0].args[0]")).isEqualTo("broken");
    }

    @Test
    void whatAChartMarksToBeKeptOutlivesPruningAndItsPrimary() {
        String keep = "annotations: {helm.sh/resource-policy: keep}";
        String group = namespace + ".example.com";
        String extra = namespace + "-extra";
        properties.remove("reckon.namespaces");
        properties.put("reckon.label-selector", "test=" + namespace);
        Chart operator = new Chart();
        operator.logic = (widget, pass) -> pass.applyAll(
                Untyped.parseAll("""
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.%2$s, %1$s},
                 spec: {group: %2$s, scope: Namespaced, names: {kind: Thing, plural: things},
                        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: %3$s}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: elsewhere, namespace: %3$s, %1$s}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: marked-later}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: secret-%4$d, %1$s}}
                """.formatted(keep, group, extra, widget.spec().count())));
        start(operator);
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, labels: {test: " + namespace
                + "}}, spec: {count: 1}}");
        kube.awaitReady("widgets", "a");
        kube.patch("configmaps", "marked-later", "{metadata: {" + keep + "}}");
        edit("a", "{count: 2}");
        kube.awaitReady("widgets", "a");

        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");

        assertThat(names("configmaps")).contains("marked-later").doesNotContain("plain");
        assertThat(List.of(
                        kube.get("customresourcedefinitions", "things." + group),
                        kube.get("namespaces", extra),
                        kube.in(extra).get("secrets", "elsewhere"),
                        kube.get("configmaps", "marked-later"),
                        kube.get("secrets", "secret-1"),
                        kube.get("secrets", "secret-2")))
                .noneMatch(kept -> kept.has("metadata.ownerReferences") || kept.has("metadata.deletionTimestamp"));
    }

    @Test
    void claimOfAKeptPodIsNotLeftToTheCollectorAlthoughNothingElseNeedsTheFinalizer() {
        run((widget, pass) -> {
            pass.apply(Manifests.claim("data", ""));
            pass.with(ChildOption.RETAIN)
                    .apply(Manifests.pod(
                            "user", "", "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"));
        });
        widget("a", "{}");
        awaitNotReady("a", "Waiting");

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(kube.get("persistentvolumeclaims", "data").has("metadata.ownerReferences"))
                .isFalse();
    }

    @Test
    void teardownEndsAlthoughAPodMountsAClaimOfAHigherOrder() {
        run((widget, pass) -> {
            pass.after(pass.apply("first", data("1"))).with(ChildOption.CASCADE).apply(Manifests.claim("data", ""));
            pass.apply(Manifests.pod(
                    "user", "", "nodeName: node, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"));
        });
        widget("a", "{}");
        kube.await("pods", "user");
        kube.await("persistentvolumeclaims", "data", claim -> claim.has("metadata.finalizers"));

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(proxy.requests(request -> request.verb().equals("delete") && request.status() == 200))
                .map(Request::resource)
                .containsExactly("pods", "persistentvolumeclaims", "configmaps");
    }

    @Test
    void foregroundDeletionDoesNotCollectTheJobOfTheCleanUp() {
        start(new LastJob());
        Json widget = readyWidget("a", "{}");
        // It keeps the collector at work on this owner until the Job is there.
        kube.create("""
                {apiVersion: v1, kind: ConfigMap, metadata: {name: slow, finalizers: [example.com/hold],
                 ownerReferences: [{apiVersion: test.reckon.dev/v1, kind: Widget, name: a, uid: %s, blockOwnerDeletion: true}]}}
                """.formatted(widget.uid()));

        kube.delete("widgets", "a", Kube.Propagation.FOREGROUND);
        Json job = kube.await("jobs", "archive");
        kube.await("configmaps", "slow", map -> map.has("metadata.deletionTimestamp"));
        kube.patch("configmaps", "slow", "{metadata: {finalizers: null}}");
        kube.await("widgets", "a", found -> !found.text("metadata.finalizers").contains("foreground"));

        assertThat(new WorkloadSimulator(kube).makeReady("jobs", "archive").uid())
                .isEqualTo(job.uid());
        kube.awaitGone("widgets", "a");
        assertThat(proxy.requests(request -> request.resource().equals("jobs") && request.status() == 201))
                .hasSize(1);
        assertThat(names("jobs")).isEmpty();
    }
}
