package dev.reckon.sample.database;

import dev.reckon.testing.Plan;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import dev.reckon.testkit.WorkloadSimulator;
import org.junit.jupiter.api.Test;

@ReckonTest
class DatabasePlanIT {
    @Test
    void thisVersionRestartsNothingThatIsRunning(ControlPlane plane, Kube kube, WorkloadSimulator nodes) {
        nodes.automatic();
        kube.create(
                "{apiVersion: samples.reckon.dev/v1, kind: Database, metadata: {name: db}, spec: {storage: 1Gi, cpu: 1000m, memory: 1024Mi}}");
        kube.awaitReady("databases", "db");

        Plan.of(plane.kubeconfig(), kube.namespace(), new DatabaseOperator())
                .assertNoRestarts()
                .assertNoDeletions();
    }
}
