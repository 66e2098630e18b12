package dev.reckon.testkit;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The status that Kubernetes' own controllers would give a healthy object. */
final class ReadyStatus {
    static final List<String> RESOURCES =
            List.of("deployments", "statefulsets", "daemonsets", "jobs", "pods", "services", "persistentvolumeclaims");

    private ReadyStatus() {}

    /** Whether the object has no such status yet, and could have. */
    static boolean isDue(Json object) {
        return switch (object.text("kind")) {
            case "Deployment", "StatefulSet", "DaemonSet" ->
                object.number("status.observedGeneration") != object.number("metadata.generation");
            case "Job" ->
                !object.has("status.startTime") && !object.text("spec.suspend").equals("true");
            case "Pod", "PersistentVolumeClaim" -> object.text("status.phase").equals("Pending");
            case "Service" ->
                object.text("spec.type").equals("LoadBalancer") && !object.has("status.loadBalancer.ingress");
            default -> false;
        };
    }

    static Map<String, Object> of(Json object) {
        long replicas = object.number("spec.replicas");
        long generation = object.number("metadata.generation");
        Map<String, Object> status = new HashMap<>();
        switch (object.text("kind")) {
            case "Deployment" -> {
                fill(status, replicas, "replicas", "readyReplicas", "availableReplicas", "updatedReplicas");
                status.put("unavailableReplicas", 0);
                status.put("observedGeneration", generation);
                status.put(
                        "conditions",
                        List.of(
                                condition("Available", "MinimumReplicasAvailable"),
                                condition("Progressing", "NewReplicaSetAvailable")));
            }
            case "StatefulSet" -> {
                fill(
                        status,
                        replicas,
                        "replicas",
                        "readyReplicas",
                        "availableReplicas",
                        "updatedReplicas",
                        "currentReplicas");
                fill(status, object.name() + "-simulated", "currentRevision", "updateRevision");
                status.put("observedGeneration", generation);
            }
            case "DaemonSet" -> {
                fill(
                        status,
                        1,
                        "desiredNumberScheduled",
                        "currentNumberScheduled",
                        "updatedNumberScheduled",
                        "numberReady",
                        "numberAvailable");
                fill(status, 0, "numberMisscheduled", "numberUnavailable");
                status.put("observedGeneration", generation);
            }
            case "Job" -> {
                status.putAll(finishedJob(object, "CompletionsReached", "SuccessCriteriaMet", "Complete"));
                long completions = object.has("spec.completions") ? object.number("spec.completions") : 1;
                status.put("succeeded", completions);
                status.put("completionTime", now());
            }
            case "Pod" -> {
                status.put("phase", "Running");
                status.put(
                        "conditions",
                        Stream.of("PodScheduled", "Initialized", "ContainersReady", "Ready")
                                .map(type -> condition(type, "Simulated"))
                                .toList());
            }
            // An address reserved for documentation, which leads nowhere.
            case "Service" -> status.put("loadBalancer", Map.of("ingress", List.of(Map.of("ip", "192.0.2.1"))));
            case "PersistentVolumeClaim" -> {
                status.put("phase", "Bound");
                status.put("accessModes", object.at("spec.accessModes").tree());
                status.put("capacity", object.at("spec.resources.requests").tree());
            }
            default ->
                throw new IllegalArgumentException("The simulator cannot make a " + object.text("kind")
                        + " ready. It knows " + RESOURCES + "; for others, use Kube.patchStatus.");
        }
        return status;
    }

    static Map<String, Object> ofFailedJob(Json job) {
        Map<String, Object> status = finishedJob(job, "BackoffLimitExceeded", "FailureTarget", "Failed");
        status.put("failed", job.number("spec.backoffLimit") + 1);
        return status;
    }

    /** Newer servers accept a Job's final condition only together with its interim one. */
    private static Map<String, Object> finishedJob(Json job, String reason, String interim, String last) {
        Map<String, Object> status = new HashMap<>();
        fill(status, 0, "active", "ready");
        status.put("startTime", job.has("status.startTime") ? job.text("status.startTime") : now());
        status.put("conditions", List.of(condition(interim, reason), condition(last, reason)));
        return status;
    }

    private static Map<String, String> condition(String type, String reason) {
        return Map.of(
                "type",
                type,
                "status",
                "True",
                "reason",
                reason,
                "message",
                "Set by the workload simulator",
                "lastTransitionTime",
                now());
    }

    private static void fill(Map<String, Object> status, Object value, String... fields) {
        Stream.of(fields).forEach(field -> status.put(field, value));
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
