package dev.reckon.internal.decide;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in tests of whether an object is ready for what depends on it. */
public final class Readiness {
    private Readiness() {}

    /**
     * Judges an object.
     *
     * @param promisesReady whether its kind is known to get a Ready condition, which a new object does not have yet
     * @param bindsLate tells whether a storage class binds claims only once a Pod uses them
     */
    public static ChildStatus of(StoredObject object, boolean promisesReady, Predicate<String> bindsLate) {
        KindId kind = object.kind();
        JsonObject status = object.statusDigest() == 0 ? new JsonObject() : object.tree("status");
        long observed = Trees.number(status, 0, "observedGeneration");
        if (kind.group().equals("apps")
                && !kind.name().equals("ControllerRevision")
                && observed < object.generation()) {
            return unobserved(object);
        }
        return switch (kind.group() + "/" + kind.name()) {
            case "/PersistentVolumeClaim" -> {
                String growth = Trees.text(status, "phase").equals("Bound") ? Volumes.growthOf(object) : null;
                yield growth != null ? ChildStatus.waiting(growth) : claim(object.tree("spec"), status, bindsLate);
            }
            case "/Pod" -> observed > 0 && observed < object.generation() ? unobserved(object) : pod(status);
            case "/Service" ->
                Trees.text(object.tree("spec"), "type").equals("LoadBalancer")
                                && Trees.array(status, "loadBalancer", "ingress")
                                        .isEmpty()
                        ? ChildStatus.waiting("its load balancer has no address yet")
                        : ChildStatus.READY;
            case "apps/Deployment" -> deployment(object.tree("spec"), status);
            case "apps/StatefulSet" -> statefulSet(object.ref().name(), object.tree("spec"), status);
            case "apps/DaemonSet" -> daemonSet(object.tree("spec"), status);
            case "apps/ReplicaSet" ->
                withReplicaFailure(status, count(status, "readyReplicas", replicas(object.tree("spec")), "ready"));
            case "batch/Job" -> job(status);
            case "apiextensions.k8s.io/CustomResourceDefinition" ->
                Conditions.isTrue(status, "Established")
                        ? ChildStatus.READY
                        : ChildStatus.waiting("it is not established yet" + detail(status, "NamesAccepted", "False"));
            default -> conventional(object, status, promisesReady);
        };
    }

    /** Returns whether an object is a claim that Pods can mount, and that only has yet to grow. */
    public static boolean isGrowing(StoredObject object) {
        return object.kind().is("", "PersistentVolumeClaim")
                && Trees.text(object.tree("status"), "phase").equals("Bound")
                && Volumes.growthOf(object) != null;
    }

    private static ChildStatus claim(JsonObject spec, JsonObject status, Predicate<String> bindsLate) {
        String phase = Trees.text(status, "phase");
        String storageClass = Trees.text(spec, "storageClassName");
        if (phase.equals("Lost")) {
            return ChildStatus.waiting("it is Lost, not Bound");
        }
        // A claim of a WaitForFirstConsumer class is bound only after its workload exists, so waiting for it would
        // deadlock.
        return phase.equals("Bound") || (!storageClass.isEmpty() && bindsLate.test(storageClass))
                ? ChildStatus.READY
                : ChildStatus.waiting("it is not Bound yet");
    }

    private static ChildStatus pod(JsonObject status) {
        String phase = Trees.text(status, "phase");
        if (phase.equals("Failed")) {
            return ChildStatus.failed("its phase is Failed" + suffix(Trees.text(status, "message")));
        }
        return phase.equals("Succeeded") || Conditions.isTrue(status, "Ready")
                ? ChildStatus.READY
                : ChildStatus.waiting(requireNonNullElse(
                        troubleOfPod(status), "it is not Ready yet" + detail(status, "Ready", "False")));
    }

    /** Returns what tells a Pod that is not ready from one that is only starting, or null if nothing does. */
    public static @Nullable String troubleOfPod(JsonObject status) {
        if (Conditions.isTrue(status, "Ready") || Trees.text(status, "phase").equals("Succeeded")) {
            return null;
        }
        // A point in time, since a duration would change the primary's status in every pass.
        String time = Conditions.text(status, "Ready", "lastTransitionTime");
        time = time.isEmpty() ? Trees.text(status, "startTime") : time;
        String since = "it has not been Ready" + (time.isEmpty() ? "" : " since " + time);
        for (String list : List.of("initContainerStatuses", "containerStatuses")) {
            for (JsonElement container : Trees.array(status, list)) {
                String reason = Trees.text(container, "state", "waiting", "reason");
                long restarts = Trees.number(container, 0, "restartCount");
                boolean stuck = reason.matches(".*(BackOff|Error)|Err.*|Invalid.*");
                if (stuck || (restarts > 0 && !Trees.text(container, "ready").equals("true"))) {
                    return "its container " + Trees.text(container, "name")
                            + (stuck ? " is in " + reason : " is not ready") + " after " + restarts
                            + (restarts == 1 ? " restart" : " restarts") + ", and " + since
                            + detail(status, "Ready", "False");
                }
            }
        }
        return Conditions.text(status, "PodScheduled", "reason").equals("Unschedulable")
                ? "it cannot be scheduled" + suffix(Conditions.text(status, "PodScheduled", "message"))
                : null;
    }

    private static ChildStatus deployment(JsonObject spec, JsonObject status) {
        if (Conditions.text(status, "Progressing", "reason").equals("ProgressDeadlineExceeded")) {
            return ChildStatus.failed("its rollout is past its deadline" + detail(status, "ReplicaFailure", "True"));
        }
        long old = Trees.number(status, 0, "replicas") - Trees.number(status, 0, "updatedReplicas");
        return withReplicaFailure(
                status,
                first(
                        count(status, "updatedReplicas", replicas(spec), "updated"),
                        old > 0 ? ChildStatus.waiting(old + " old replicas are still running") : ChildStatus.READY,
                        count(status, "availableReplicas", replicas(spec), "available")));
    }

    private static ChildStatus statefulSet(String name, JsonObject spec, JsonObject status) {
        long toUpdate = isManual(spec)
                ? 0
                : replicas(spec) - Trees.number(spec, 0, "updateStrategy", "rollingUpdate", "partition");
        long surplus = Trees.number(status, 0, "replicas") - replicas(spec);
        ChildStatus counted = first(
                count(status, "updatedReplicas", toUpdate, "updated"),
                count(status, "readyReplicas", replicas(spec), "ready"),
                surplus > 0 ? ChildStatus.waiting(surplus + " surplus replicas are still running") : ChildStatus.READY);
        long stuck = counted.equals(ChildStatus.READY) || surplus > 0 ? -1 : stuckOrdinal(spec, status);
        return stuck < 0
                ? counted
                : ChildStatus.waiting(counted.why()
                        + ". A StatefulSet does not replace an outdated Pod that is not ready, so if the Pod " + name
                        + "-" + (Trees.number(spec, 0, "ordinals", "start") + stuck) + " stays so, delete it");
    }

    /**
     * Returns the ordinal of the outdated Pod that a rolling update is waiting for, or -1. It is worked out from the
     * counts, since the operator may have no right to read Pods. The controller creates Pods upwards, and updates them
     * downwards.
     */
    private static long stuckOrdinal(JsonObject spec, JsonObject status) {
        long existing = Trees.number(status, 0, "replicas");
        long updated = Trees.number(status, 0, "updatedReplicas");
        boolean reverted = Trees.text(status, "currentRevision").equals(Trees.text(status, "updateRevision"));
        // Those of a revision that was replaced before it had rolled out.
        long abandoned = existing - updated - (reverted ? 0 : Trees.number(status, 0, "currentReplicas"));
        if (isManual(spec)
                || Trees.text(spec, "podManagementPolicy").equals("Parallel")
                || Trees.text(status, "updateRevision").isEmpty()
                || Trees.number(status, 0, "readyReplicas") >= existing
                || (abandoned <= 0 && updated > 0)) {
            return -1;
        }
        return existing < replicas(spec) || abandoned <= 0
                ? existing - 1
                : existing - abandoned - (reverted ? 0 : updated);
    }

    private static ChildStatus daemonSet(JsonObject spec, JsonObject status) {
        long desired = Trees.number(status, 0, "desiredNumberScheduled");
        return first(
                count(status, "updatedNumberScheduled", isManual(spec) ? 0 : desired, "updated"),
                count(status, "numberAvailable", desired, "available"));
    }

    public static ChildStatus job(JsonObject status) {
        if (Conditions.isTrue(status, "Failed")) {
            return ChildStatus.failed("it has failed" + detail(status, "Failed", "True"));
        }
        return Conditions.isTrue(status, "Complete")
                ? ChildStatus.READY
                : ChildStatus.waiting("it has not completed yet");
    }

    private static ChildStatus conventional(StoredObject object, JsonObject status, boolean promisesReady) {
        JsonObject ready = Conditions.find(status, "Ready");
        // The general rules of kstatus, in its order.
        long observed = Trees.number(status, object.generation(), "observedGeneration");
        if (Trees.number(ready, observed, "observedGeneration") < object.generation()) {
            return unobserved(object);
        } else if (Conditions.isTrue(status, "Stalled")) {
            return ChildStatus.failed("it is stalled" + detail(status, "Stalled", "True"));
        } else if (Conditions.isTrue(status, "Reconciling")) {
            return ChildStatus.waiting("it is reconciling" + detail(status, "Reconciling", "True"));
        } else if (ready == null) {
            return promisesReady ? ChildStatus.waiting("it has no Ready condition yet") : ChildStatus.READY;
        }
        return Conditions.isTrue(status, "Ready")
                ? ChildStatus.READY
                : ChildStatus.waiting("it is not Ready" + suffix(Trees.text(ready, "message")));
    }

    private static ChildStatus withReplicaFailure(JsonObject status, ChildStatus counted) {
        return counted.equals(ChildStatus.READY)
                ? counted
                : ChildStatus.waiting(counted.why() + detail(status, "ReplicaFailure", "True"));
    }

    private static ChildStatus unobserved(StoredObject object) {
        return ChildStatus.waiting("its controller has not seen generation " + object.generation() + " yet");
    }

    private static ChildStatus count(JsonObject status, String field, long wanted, String adjective) {
        long actual = Trees.number(status, 0, field);
        return actual >= wanted
                ? ChildStatus.READY
                : ChildStatus.waiting(actual + " of " + wanted + " replicas are " + adjective);
    }

    private static ChildStatus first(ChildStatus... tests) {
        return Stream.of(tests)
                .filter(test -> !test.equals(ChildStatus.READY))
                .findFirst()
                .orElse(ChildStatus.READY);
    }

    private static boolean isManual(JsonObject spec) {
        return Trees.text(spec, "updateStrategy", "type").equals("OnDelete");
    }

    private static long replicas(JsonObject spec) {
        return Trees.number(spec, 1, "replicas");
    }

    private static String detail(JsonObject status, String type, String value) {
        JsonObject condition =
                Conditions.text(status, type, "status").equals(value) ? Conditions.find(status, type) : null;
        return suffix((Trees.text(condition, "reason") + " " + Trees.text(condition, "message")).strip());
    }

    private static String suffix(String detail) {
        return detail.isEmpty() ? "" : " (" + detail + ")";
    }
}
