package dev.reckon.internal.decide;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import dev.reckon.internal.view.ChildState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        apps/v1 Deployment | {} | {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1} | WAITING | generation 2
        apps/v1 Deployment | {} | {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1} | READY |
        apps/v1 Deployment | {} | {observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 2} | WAITING | 1 old
        apps/v1 Deployment | {} | {observedGeneration: 2, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]} | FAILED | deadline
        apps/v1 StatefulSet | {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}} | {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 3} | READY |
        apps/v1 StatefulSet | {updateStrategy: {type: OnDelete}} | {observedGeneration: 2} | WAITING | 0 of 1 replicas are ready
        apps/v1 DaemonSet | {} | {observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 1} | WAITING | 1 of 2
        batch/v1 Job | {} | {conditions: [{type: Failed, status: "True", reason: Backoff}]} | FAILED | Backoff
        batch/v1 Job | {} | {conditions: [{type: Complete, status: "True"}]} | READY |
        v1 Pod | {} | {phase: Succeeded} | READY |
        v1 Pod | {} | {phase: Failed, message: evicted} | FAILED | evicted
        v1 Service | {type: LoadBalancer} | {} | WAITING | no address
        v1 PersistentVolumeClaim | {storageClassName: late} | {phase: Pending} | READY |
        v1 PersistentVolumeClaim | {storageClassName: late} | {phase: Lost} | WAITING | Lost
        v1 PersistentVolumeClaim | {storageClassName: early} | {phase: Pending} | WAITING | not Bound
        a.io/v1 Thing | {} | {} | READY |
        a.io/v1 Thing | {} | {conditions: [{type: Ready, status: "True"}, {type: Stalled, status: "True"}]} | FAILED | stalled
        a.io/v1 Thing | {} | {conditions: [{type: Ready, status: "True"}, {type: Reconciling, status: "True"}]} | WAITING | reconciling
        v1 Pod | {} | {observedGeneration: 1, conditions: [{type: Ready, status: "True"}]} | WAITING | generation 2
        apps/v1 StatefulSet | {replicas: 3} | {observedGeneration: 2, replicas: 3, readyReplicas: 2, currentReplicas: 2, updatedReplicas: 2, currentRevision: r1, updateRevision: r1} | WAITING | Pod a-2 stays so, delete it
        apps/v1 StatefulSet | {replicas: 3} | {observedGeneration: 2, replicas: 3, readyReplicas: 2, currentReplicas: 2, currentRevision: r1, updateRevision: r3} | WAITING | Pod a-2 stays so
        apps/v1 StatefulSet | {replicas: 3} | {observedGeneration: 2, replicas: 1, currentReplicas: 1, currentRevision: r1, updateRevision: r2} | WAITING | Pod a-0 stays so
        a.io/v1 Thing | {} | {conditions: [{type: Ready, status: "True", observedGeneration: 1}]} | WAITING | generation 2
        v1 Pod | {} | {containerStatuses: [{name: db, state: {waiting: {reason: ContainerCreating}}}]} | WAITING | not Ready yet
        v1 Pod | {} | {startTime: noon, containerStatuses: [{name: db, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}}]} | WAITING | db is in CrashLoopBackOff after 4 restarts, and it has not been Ready since noon
        v1 Pod | {} | {initContainerStatuses: [{name: init, state: {waiting: {reason: ImagePullBackOff}}}]} | WAITING | init is in ImagePullBackOff
        a.io/v1 Thing | {} | {conditions: [{type: Ready, status: "False", message: soon}]} | WAITING | soon
        """)
    void objectIsJudgedByItsKind(String kind, String spec, String status, ChildState expected, String why) {
        String[] names = kind.split(" ", -1);
        StoredObject object = StoredObjects.of(
                KindId.parse(names[0], names[1]),
                "{metadata: {name: a, generation: 2}, spec: " + spec + ", status: " + status + "}");

        ChildStatus judged = Readiness.of(object, false, "late"::equals);

        assertThat(judged.status()).isEqualTo(expected);
        assertThat(judged.why()).contains(requireNonNullElse(why, ""));
    }
}
