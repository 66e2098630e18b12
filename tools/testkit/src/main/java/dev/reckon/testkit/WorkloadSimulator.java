package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A simulation of what nodes and workload controllers would report. It writes status and nothing more: no container
 * runs, and a Deployment gets no Pods. It knows Deployments, StatefulSets, DaemonSets, Jobs, Pods, load-balancer
 * Services and PersistentVolumeClaims.
 */
public final class WorkloadSimulator implements AutoCloseable {
    private static final Set<String> PROTECTION = Set.of("kubernetes.io/pvc-protection", "kubernetes.io/pv-protection");

    private final Kube kube;
    private final List<Follower> followers = new ArrayList<>();
    private final Queue<KubeException> refusals = new ConcurrentLinkedQueue<>();

    /** A simulator for the client's namespace. It acts only when asked, unless made {@link #automatic()}. */
    public WorkloadSimulator(Kube kube) {
        this.kube = kube.as("workload-simulator");
    }

    /**
     * Waits until the object exists, then marks it as rolled out (a Job as complete, a claim as bound) at its current
     * generation, and returns it.
     */
    public Json makeReady(String resource, String name) {
        Json object = kube.await(resource, name);
        return kube.patchStatus(
                resource,
                name,
                Json.of(Map.of("status", ReadyStatus.of(object))).toJson());
    }

    /** Waits until the claim exists, then marks it as bound, whether or not there is a volume, and returns it. */
    public Json bindClaim(String name) {
        return makeReady("persistentvolumeclaims", name);
    }

    /** Waits until the Job exists, then marks it as failed for good, and returns it. */
    public Json failJob(String name) {
        Json job = kube.await("jobs", name);
        return kube.patchStatus(
                "jobs",
                name,
                Json.of(Map.of("status", ReadyStatus.ofFailedJob(job))).toJson());
    }

    /**
     * Until closed, makes every workload ready when it appears or its generation changes. It also binds claims, and
     * drops the protection finalizers of terminating claims and volumes, unless a controller manager runs to do that.
     */
    public synchronized WorkloadSimulator automatic() {
        if (followers.isEmpty()) {
            List<String> resources = new ArrayList<>(ReadyStatus.RESOURCES);
            resources.add("persistentvolumes");
            resources.forEach(
                    resource -> followers.add(new Follower(kube, resource, object -> tend(resource, object))));
        }
        return this;
    }

    /**
     * Ends the automatic mode. It can be started again.
     *
     * @throws AssertionError if the API server refused a simulated status as invalid
     */
    @Override
    public synchronized void close() {
        followers.forEach(Follower::close);
        followers.clear();
        KubeException refusal = refusals.poll();
        refusals.clear();
        if (refusal != null) {
            throw new AssertionError("The workload simulator was refused: " + refusal.getMessage(), refusal);
        }
    }

    private void tend(String resource, Json object) {
        if (resource.startsWith("persistentvolume") && kube.hasControllerManager()) {
            return;
        }
        Kube there = kube.in(object.text("metadata.namespace"));
        try {
            if (object.has("metadata.deletionTimestamp")) {
                unprotect(there, resource, object);
            } else if (ReadyStatus.isDue(object)) {
                Map<String, Object> patch = Map.of(
                        "metadata", Map.of("resourceVersion", object.resourceVersion()),
                        "status", ReadyStatus.of(object));
                there.patchStatus(resource, object.name(), Json.of(patch).toJson());
            }
        } catch (KubeException e) {
            if (e.status() == 422) {
                refusals.add(e);
            } else if (e.status() != 404 && e.status() != 409) { // after those, a newer event is on its way
                throw e;
            }
        }
    }

    private void unprotect(Kube there, String resource, Json object) {
        // Volumes have no namespace: those claimed from another one belong to another test.
        String claimedFrom = object.text("spec.claimRef.namespace");
        boolean ours = kube.namespace().isEmpty() || claimedFrom.isEmpty() || claimedFrom.equals(kube.namespace());
        List<String> finalizers = object.list("metadata.finalizers").stream()
                .map(name -> name.text(""))
                .toList();
        List<String> kept =
                finalizers.stream().filter(name -> !PROTECTION.contains(name)).toList();
        if (ours && kept.size() < finalizers.size()) {
            Map<String, Object> metadata = Map.of("resourceVersion", object.resourceVersion(), "finalizers", kept);
            there.patch(
                    resource,
                    object.name(),
                    Json.of(Map.of("metadata", metadata)).toJson());
        }
    }
}
