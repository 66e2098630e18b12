package dev.reckon.testkit;

import dev.reckon.internal.decide.Volumes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The status that Kubernetes' own controllers would give a healthy object. */
final class ReadyStatus {
    static final List<String> RESOURCES =
            List.of("deployments", "statefulsets", "daemonsets", "jobs", "pods", "services", "persistentvolumeclaims");

    /** The reason of a Pod whose container starts again with another image. */
    static final String RESTARTING = "ContainerRestarting";

    private ReadyStatus() {}

    /** Whether the object has no such status yet, and could have. */
    static boolean isDue(Json object) {
        return switch (object.text("kind")) {
            case "Deployment", "StatefulSet", "DaemonSet" ->
                object.number("status.observedGeneration") != object.number("metadata.generation");
            case "Job" ->
                !object.has("status.startTime") && !object.text("spec.suspend").equals("true");
            case "Pod" ->
                object.text("status.phase").equals("Pending")
                        || hasNewImage(object)
                        || object.condition("Ready").text("reason").equals(RESTARTING);
            case "PersistentVolumeClaim" ->
                object.text("status.phase").equals("Pending")
                        || (object.has("status.capacity.storage")
                                && !object.has("status.conditions")
                                && Volumes.isLarger(
                                        object.text("spec.resources.requests.storage"),
                                        object.text("status.capacity.storage")));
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
                status.putAll(ofPod(object, "Running", true, "", "", Instant.now()));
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

    /** Returns whether a kubelet would restart a container of a Pod, because its image has been changed in place. */
    static boolean hasNewImage(Json pod) {
        return pod.text("status.phase").equals("Running")
                && pod.list("spec.containers").stream().anyMatch(container -> isReplaced(pod, container));
    }

    /**
     * Returns the status that a kubelet would give a Pod.
     *
     * @param runs whether its containers run
     * @param reason empty if it is ready
     * @param since when it became ready or unready, if that is news
     */
    static Map<String, Object> ofPod(
            Json pod, String phase, boolean runs, String reason, String message, Instant since) {
        boolean ready = reason.isEmpty();
        List<Map<String, Object>> conditions = new ArrayList<>();
        for (String type : List.of("PodScheduled", "Initialized", "ContainersReady", "Ready")) {
            boolean follows = type.endsWith("Ready");
            String value = ready || !follows ? "True" : "False";
            Json known = pod.condition(type);
            conditions.add(Map.of(
                    "type",
                    type,
                    "status",
                    value,
                    "reason",
                    follows ? reason : "",
                    "message",
                    follows ? message : "",
                    "lastTransitionTime",
                    known.text("status").equals(value) && known.has("lastTransitionTime")
                            ? known.text("lastTransitionTime")
                            : since.truncatedTo(ChronoUnit.SECONDS).toString()));
        }
        List<Map<String, Object>> containers = new ArrayList<>();
        for (Json container : pod.list("spec.containers")) {
            Json known = statusOf(pod, container);
            boolean ran = known.has("state.running");
            long restarts = known.number("restartCount") + (isReplaced(pod, container) || (ran && !runs) ? 1 : 0);
            Map<String, Object> state = phase.equals("Failed") || phase.equals("Succeeded")
                    ? Map.of("terminated", Map.of("exitCode", phase.equals("Failed") ? 1 : 0))
                    : runs
                            ? Map.of(
                                    "running", Map.of("startedAt", ran ? known.text("state.running.startedAt") : now()))
                            : Map.of("waiting", Map.of("reason", reason));
            containers.add(Map.of(
                    "name",
                    container.text("name"),
                    "image",
                    container.text("image"),
                    "imageID",
                    "",
                    "ready",
                    ready,
                    "started",
                    runs,
                    "restartCount",
                    restarts,
                    "state",
                    state));
        }
        return Map.of("phase", phase, "conditions", conditions, "containerStatuses", containers);
    }

    private static boolean isReplaced(Json pod, Json container) {
        Json known = statusOf(pod, container);
        return known.exists() && !known.text("image").equals(container.text("image"));
    }

    private static Json statusOf(Json pod, Json container) {
        return pod.at("status.containerStatuses[name=" + container.text("name") + "]");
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
