package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.Resources;
import dev.reckon.Untyped;
import dev.reckon.testkit.WorkloadSimulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A claim can grow and never shrink, and is in use whatever becomes of its resize. */
class ClaimsIT extends OnACluster {
    private void readyClaimAndPod(boolean expandable) {
        kube.apply("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: " + namespace
                + "}, provisioner: example.com/none, allowVolumeExpansion: " + expandable + "}");
        run((widget, pass) -> pass.after(pass.apply(Untyped.parse("""
                        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, labels: {count: '%d'}},
                         spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}
                        """.formatted(
                                widget.spec().count(), namespace, widget.spec().text()))))
                .apply(Manifests.pod("user", "", "")));
        closing(new WorkloadSimulator(kube)).automatic();
        readyWidget("a", "{text: 1Gi}");
    }

    private String size() {
        return kube.get("persistentvolumeclaims", "data").text("spec.resources.requests.storage");
    }

    @Test
    void claimThatSomeoneHasGrownKeepsItsSizeUntilTheDeclarationPassesIt() {
        readyClaimAndPod(true);
        kube.as("resizer").patch("persistentvolumeclaims", "data", "{spec: {resources: {requests: {storage: 3Gi}}}}");
        kube.patchStatus("persistentvolumeclaims", "data", "{status: {capacity: {storage: 3Gi}}}");

        for (String spec : List.of("{count: 1}", "{text: 2Gi, count: 2}")) {
            edit("a", spec);
            kube.awaitReady("widgets", "a");
            assertThat(size()).isEqualTo("3Gi");
        }
        edit("a", "{text: 4Gi}");
        kube.awaitReady("widgets", "a");
        assertThat(size()).isEqualTo("4Gi");
    }

    @Test
    void podIsCreatedAgainAlthoughTheResizeOfItsClaimIsRefused() {
        readyClaimAndPod(false);
        edit("a", "{text: 2Gi}");
        awaitNotReady("a", "refuses");
        String lost = kube.get("pods", "user").uid();

        kube.delete("pods", "user");

        assertThat(kube.await("pods", "user").uid()).isNotEqualTo(lost);
    }

    @Test
    void refusalThatMentionsASizeKeepsTheServersWords() {
        proxy.always(request -> request.resource().equals("configmaps") && request.isApply())
                .answer(
                        422,
                        Map.of(),
                        "{\"kind\": \"Status\", \"code\": 422, \"message\": \"the quota is too large for this plan\"}");
        run(OnACluster::page);

        widget("a", "{text: x}");

        assertThat(awaitNotReady("a", "refuses").text("message"))
                .contains("too large for this plan")
                .doesNotContain("1.5 MB");
    }

    @ParameterizedTest
    @CsvSource({"true, false", "true, true", "false, false"})
    void largerTemplateGrowsTheClaimsOfAStatefulSetOrSaysWhyNot(boolean expandable, boolean recreates) {
        kube.apply("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: " + namespace
                + "}, provisioner: example.com/none, allowVolumeExpansion: " + expandable + "}");
        WorkloadSimulator nodes = closing(new WorkloadSimulator(kube).automatic());
        List.of("data-db-0", "data-db-1")
                .forEach(
                        name -> kube.create(Resources.toJson(Manifests.claim(name, "storageClassName: " + namespace))));
        run((widget, pass) -> pass.with(recreates ? ChildOption.RECREATE : ChildOption.CASCADE)
                .apply(Untyped.parse(Manifests.workload(
                        "StatefulSet",
                        "db",
                        "serviceName: a, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "
                                + widget.spec().text() + "}}}}]",
                        "args: ['" + widget.spec().count() + "']"))));
        readyWidget("a", "{text: 1Gi}");
        kube.awaitList(
                "persistentvolumeclaims",
                all -> all.stream()
                                .filter(claim -> claim.text("status.phase").equals("Bound"))
                                .count()
                        == 2);
        nodes.close();

        edit("a", "{text: 2Gi, count: 1}");
        if (recreates) {
            // No garbage collector runs here.
            kube.await("statefulsets", "db", set -> set.has("metadata.deletionTimestamp"));
            kube.patch("statefulsets", "db", "{metadata: {finalizers: null}}");
        }

        awaitNotReady("a", expandable ? "has yet to grow from 1Gi to 2Gi" : "cannot grow to 2Gi");
        assertThat(kube.get("statefulsets", "db").text("spec.template.spec.containers[0].args[0]"))
                .isEqualTo("1");
        if (expandable) {
            nodes.automatic();
            assertThat(kube.awaitReady("widgets", "a").toJson()).doesNotContain("growing");
            kube.awaitList(
                    "persistentvolumeclaims",
                    claims -> claims.stream()
                            .allMatch(claim ->
                                    claim.text("status.capacity.storage").equals("2Gi")));
        }
    }
}
