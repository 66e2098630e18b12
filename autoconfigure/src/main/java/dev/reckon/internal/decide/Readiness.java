package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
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
            case "/PersistentVolumeClaim" -> claim(object.tree("spec"), status, bindsLate);
            case "/Pod" -> pod(status);
            case "/Service" ->
                Trees.text(object.tree("spec"), "type").equals("LoadBalancer")
                                && Trees.array(status, "loadBalancer", "ingress")
                                        .isEmpty()
                        ? ChildStatus.waiting("its load balancer has no address yet")
                        : ChildStatus.READY;
            case "apps/Deployment" -> deployment(object.tree("spec"), status);
            case "apps/StatefulSet" -> statefulSet(object.tree("spec"), status);
            case "apps/DaemonSet" -> daemonSet(object.tree("spec"), status);
            case "apps/ReplicaSet" ->
                withReplicaFailure(status, count(status, "readyReplicas", replicas(object.tree("spec")), "ready"));
            case "batch/Job" -> job(status);
            case "apiextensions.k8s.io/CustomResourceDefinition" ->
                is(status, "Established", "True")
                        ? ChildStatus.READY
                        : ChildStatus.waiting("it is not established yet" + detail(status, "NamesAccepted", "False"));
            default -> conventional(object, status, promisesReady);
        };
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
        return phase.equals("Succeeded") || is(status, "Ready", "True")
                ? ChildStatus.READY
                : ChildStatus.waiting("it is not Ready yet" + detail(status, "Ready", "False"));
    }

    private static ChildStatus deployment(JsonObject spec, JsonObject status) {
        if (Trees.text(condition(status, "Progressing"), "reason").equals("ProgressDeadlineExceeded")) {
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

    private static ChildStatus statefulSet(JsonObject spec, JsonObject status) {
        long toUpdate = isManual(spec)
                ? 0
                : replicas(spec) - Trees.number(spec, 0, "updateStrategy", "rollingUpdate", "partition");
        long surplus = Trees.number(status, 0, "replicas") - replicas(spec);
        return first(
                count(status, "updatedReplicas", toUpdate, "updated"),
                count(status, "readyReplicas", replicas(spec), "ready"),
                surplus > 0 ? ChildStatus.waiting(surplus + " surplus replicas are still running") : ChildStatus.READY);
    }

    private static ChildStatus daemonSet(JsonObject spec, JsonObject status) {
        long desired = Trees.number(status, 0, "desiredNumberScheduled");
        return first(
                count(status, "updatedNumberScheduled", isManual(spec) ? 0 : desired, "updated"),
                count(status, "numberAvailable", desired, "available"));
    }

    public static ChildStatus job(JsonObject status) {
        if (is(status, "Failed", "True")) {
            return ChildStatus.failed("it has failed" + detail(status, "Failed", "True"));
        }
        return is(status, "Complete", "True") ? ChildStatus.READY : ChildStatus.waiting("it has not completed yet");
    }

    private static ChildStatus conventional(StoredObject object, JsonObject status, boolean promisesReady) {
        JsonObject ready = condition(status, "Ready");
        if (ready == null) {
            // The general rules of kstatus.
            if (Trees.number(status, object.generation(), "observedGeneration") < object.generation()) {
                return unobserved(object);
            } else if (is(status, "Stalled", "True")) {
                return ChildStatus.failed("it is stalled" + detail(status, "Stalled", "True"));
            } else if (is(status, "Reconciling", "True")) {
                return ChildStatus.waiting("it is reconciling" + detail(status, "Reconciling", "True"));
            }
            return promisesReady ? ChildStatus.waiting("it has no Ready condition yet") : ChildStatus.READY;
        }
        long observed = Trees.number(
                ready, Trees.number(status, object.generation(), "observedGeneration"), "observedGeneration");
        if (observed < object.generation()) {
            return unobserved(object);
        }
        return is(status, "Ready", "True")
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

    private static @Nullable JsonObject condition(JsonObject status, String type) {
        return Conditions.find(status, type);
    }

    private static boolean is(JsonObject status, String type, String value) {
        return Trees.text(condition(status, type), "status").equals(value);
    }

    private static String detail(JsonObject status, String type, String value) {
        JsonObject condition = is(status, type, value) ? condition(status, type) : null;
        return suffix((Trees.text(condition, "reason") + " " + Trees.text(condition, "message")).strip());
    }

    private static String suffix(String detail) {
        return detail.isEmpty() ? "" : " (" + detail + ")";
    }
}
