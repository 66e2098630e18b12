package dev.reckon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class WorkloadSimulatorIT {
    private static final String POD = "{containers: [{name: c, image: i}]}";
    private static final String TEMPLATE =
            "selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: " + POD + "}";
    private static final String JOB = """
            {apiVersion: batch/v1, kind: Job, metadata: {name: w},
             spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
            """;
    static final String CLAIM = """
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: w},
             spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
            """;

    private final Kube kube = ControlPlane.shared().kube().newNamespace();

    @Test
    void automaticModeMakesEveryKindReady() {
        assertEveryKindBecomesReady(kube);
    }

    static void assertEveryKindBecomesReady(Kube kube) {
        kube.apply("{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {" + TEMPLATE + "}}");
        try (var simulator = new WorkloadSimulator(kube)) {
            simulator.automatic();
            kube.apply(String.join(
                    "\n---\n",
                    "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: w}, spec: {" + TEMPLATE + "}}",
                    "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: w}, spec: {" + TEMPLATE + "}}",
                    "{apiVersion: v1, kind: Pod, metadata: {name: w}, spec: " + POD + "}",
                    "{apiVersion: v1, kind: Service, metadata: {name: w}, spec: {type: LoadBalancer, ports: [{port: 1}]}}",
                    JOB,
                    CLAIM));
            kube.await("deployments", "w", it -> it.number("status.availableReplicas") == 1);
            kube.await("statefulsets", "w", it -> it.number("status.readyReplicas") == 1);
            kube.await("daemonsets", "w", it -> it.number("status.numberReady") == 1);
            kube.await("jobs", "w", it -> it.condition("Complete").exists());
            kube.await("services", "w", it -> it.has("status.loadBalancer.ingress[0].ip"));
            kube.await(
                    "persistentvolumeclaims", "w", it -> it.text("status.phase").equals("Bound"));
            kube.awaitReady("pods", "w");

            kube.patch("statefulsets", "w", "{spec: {replicas: 3}}");
            Json scaled = kube.await("statefulsets", "w", it -> it.number("status.observedGeneration") == 2);
            assertThat(scaled.number("status.updatedReplicas")).isEqualTo(3);
        }
    }

    @Test
    void terminatingClaimLosesOnlyItsProtection() {
        kube.apply(CLAIM.replace("{name: w}", "{name: w, finalizers: [example.com/other]}"));
        assertThat(kube.get("persistentvolumeclaims", "w").list("metadata.finalizers"))
                .hasSize(2);
        try (var simulator = new WorkloadSimulator(kube)) {
            simulator.automatic();
            kube.delete("persistentvolumeclaims", "w");
            Json claim = kube.await(
                    "persistentvolumeclaims",
                    "w",
                    it -> it.list("metadata.finalizers").size() == 1);
            assertThat(claim.text("metadata.finalizers[0]")).isEqualTo("example.com/other");
        }
    }

    @Test
    void onDemandItTouchesOnlyWhatItIsAskedTo() {
        kube.apply(JOB + "---\n" + CLAIM);
        var simulator = new WorkloadSimulator(kube);

        assertThat(simulator.failJob("w").condition("Failed").text("status")).isEqualTo("True");
        assertThat(kube.get("persistentvolumeclaims", "w").text("status.phase")).isEqualTo("Pending");
        assertThat(simulator.bindClaim("w").text("status.capacity.storage")).isEqualTo("1Gi");
        assertThatThrownBy(() -> simulator.makeReady("namespaces", "default")).hasMessageContaining("patchStatus");
    }
}
