package dev.reckon.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A simulation of what nodes and workload controllers would report. It writes status: a Deployment gets no Pods, and no
 * program runs unless you {@linkplain #run name one}. It knows Deployments, StatefulSets, DaemonSets, Jobs, Pods,
 * load-balancer Services, PersistentVolumeClaims and PodDisruptionBudgets.
 */
public final class WorkloadSimulator implements AutoCloseable {
    private static final Set<String> PROTECTION = Set.of("kubernetes.io/pvc-protection", "kubernetes.io/pv-protection");

    static final String MANAGER = "workload-simulator";

    private final Kube kube;
    private volatile @Nullable LocalPods local;
    private volatile boolean sawBudget;
    private volatile boolean crashing;
    private volatile Runnable pace = () -> {};
    private volatile Duration headStart = Duration.ZERO;
    private @Nullable Thread ticker;
    private final List<Follower> followers = new ArrayList<>();
    private final Queue<KubeException> refusals = new ConcurrentLinkedQueue<>();

    /** A simulator for the client's namespace. It acts only when asked, unless made {@link #automatic()}. */
    public WorkloadSimulator(Kube kube) {
        this.kube = kube.as(MANAGER);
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
     * Until closed, makes every workload ready when it appears or its generation changes. It restarts a container whose
     * image changes. It also binds and grows claims, keeps the status of disruption budgets, and drops the protection
     * finalizers of terminating claims and volumes, unless a controller manager runs to do that.
     */
    public synchronized WorkloadSimulator automatic() {
        if (followers.isEmpty()) {
            List<String> resources = new ArrayList<>(ReadyStatus.RESOURCES);
            resources.add("persistentvolumes");
            resources.forEach(
                    resource -> followers.add(new Follower(kube, resource, object -> tend(resource, object))));
            followers.add(new Follower(kube, "poddisruptionbudgets", budget -> sawBudget = true));
            ticker = Await.daemon("simulate-nodes", this::tick);
        }
        return this;
    }

    /**
     * Runs the Pods of an image as local processes until closed, and makes this simulator {@link #automatic()}. The
     * program stands in for the first word of the first container's command. It gets that container's arguments and
     * variables, in which the path of each mount is replaced by a folder. That of a claim outlasts the Pod. HTTP and
     * TCP readiness probes go to loopback, so Pods that run at once need different ports.
     *
     * <p>A process that exits, or whose image changes, is started again. It gets {@code SIGTERM} when its Pod is
     * deleted. The files of ConfigMap and Secret volumes are not written.
     *
     * @param image with a tag, or with none to match all
     */
    public synchronized WorkloadSimulator run(String image, Path program) {
        if (!Files.isExecutable(program)) {
            throw new IllegalArgumentException(
                    program + " is no program. Give the path of one that can stand in for " + image + ".");
        }
        try {
            LocalPods pods = local != null ? local : new LocalPods(this::readySince);
            pods.add(image, program);
            local = pods;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a folder for the Pods' volumes.", e);
        }
        return automatic();
    }

    /** Kills the process of a Pod that {@link #run} runs. It is started again as its restart policy says. */
    public void crash(String pod) {
        Json found = kube.get("pods", pod);
        LocalPods pods = local;
        if (pods == null || pods.programOf(found) == null) {
            throw new IllegalArgumentException("The Pod " + pod + " has no process. Call run for its image first.");
        }
        pods.kill(found);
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
        if (ticker != null) {
            ticker.interrupt();
            ticker = null;
        }
        Optional.ofNullable(local).ifPresent(LocalPods::close);
        local = null;
        KubeException refusal = refusals.poll();
        refusals.clear();
        if (refusal != null) {
            throw new AssertionError("The workload simulator was refused: " + refusal.getMessage(), refusal);
        }
    }

    /** Sets what the automatic mode waits for before it makes a workload ready. */
    void pace(Runnable wait) {
        pace = wait;
    }

    /**
     * Reports Pods as having been ready for some time already, so that no roll has to wait for its {@code minReady}.
     */
    void giveHeadStart(Duration time) {
        headStart = time;
    }

    /** Sets whether the Pods that start from now on crash for good, as those of a bad version do. */
    void crashNewPods(boolean on) {
        crashing = on;
    }

    private Instant readySince() {
        return Instant.now().minus(headStart);
    }

    /** A Pod whose image has changed is unready for one step, as its container starts again. */
    private Map<String, Object> next(Json object) {
        if (!object.text("kind").equals("Pod")) {
            return ReadyStatus.of(object);
        } else if (crashing) {
            return ReadyStatus.ofPod(
                    object, "Running", false, "CrashLoopBackOff", "Its version is bad.", Instant.now());
        }
        return ReadyStatus.hasNewImage(object)
                ? ReadyStatus.ofPod(
                        object, "Running", false, ReadyStatus.RESTARTING, "Its image has changed.", Instant.now())
                : ReadyStatus.ofPod(object, "Running", true, "", "", readySince());
    }

    private void tick() {
        try {
            while (true) {
                Thread.sleep(200);
                try {
                    if (sawBudget) {
                        Budgets.tend(kube);
                    }
                    LocalPods pods = local;
                    if (pods != null) {
                        pods.tend(kube);
                    }
                } catch (KubeException | UncheckedIOException | IllegalStateException ignored) {
                    // An object has changed meanwhile, or the API server is away. The next round starts afresh.
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void tend(String resource, Json object) {
        LocalPods pods = local;
        if ((resource.startsWith("persistentvolume") && kube.hasVolumeControllers())
                || (resource.equals("pods") && pods != null && pods.programOf(object) != null)) {
            return;
        }
        Kube there = kube.in(object.text("metadata.namespace"));
        try {
            if (object.has("metadata.deletionTimestamp")) {
                unprotect(there, resource, object);
            } else if (ReadyStatus.isDue(object)) {
                pace.run();
                Map<String, Object> patch = Map.of(
                        "metadata", Map.of("resourceVersion", object.resourceVersion()),
                        "status", next(object));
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
