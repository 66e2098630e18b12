package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Untyped;
import dev.reckon.testkit.WorkloadSimulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
}
