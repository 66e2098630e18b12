package dev.reckon.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plays the kubelet for the Pods of some images, whose first container it runs as a local process. */
final class LocalPods implements AutoCloseable {
    private static final Duration RESTART_DELAY = Duration.ofSeconds(1);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(1);

    private static final class Run {
        @Nullable
        Process process;

        Instant notBefore = Instant.MIN;

        @Nullable
        Instant killAt;
    }

    private final Map<String, Path> programs = new ConcurrentHashMap<>();
    private final Map<String, Run> runs = new HashMap<>();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Supplier<Instant> readySince;
    private final Path folder;
    private final Processes processes;

    /** The supplier gives the time that is reported for a Pod which has just become ready. */
    LocalPods(Supplier<Instant> readySince) throws IOException {
        this.readySince = readySince;
        folder = Files.createTempDirectory("reckon-pods-");
        processes = new Processes(folder, folder);
    }

    void add(String image, Path program) {
        programs.put(image, program.toAbsolutePath());
    }

    /** Returns null unless it runs a Pod. */
    @Nullable
    Path programOf(Json pod) {
        String image = pod.text("spec.containers[0].image");
        return programs.getOrDefault(image, programs.get(image.replaceFirst("(:[^/:@]+)?(@.*)?$", "")));
    }

    synchronized void kill(Json pod) {
        processes.kill(pod.uid());
    }

    synchronized void tend(Kube kube) throws InterruptedException {
        List<Json> pods =
                kube.list("pods").stream().filter(pod -> programOf(pod) != null).toList();
        Set<String> gone = new HashSet<>(runs.keySet());
        pods.forEach(pod -> gone.remove(pod.uid()));
        gone.forEach(processes::kill);
        runs.keySet().removeAll(gone);
        for (Json pod : pods) {
            tend(kube.in(pod.text("metadata.namespace")), pod, runs.computeIfAbsent(pod.uid(), uid -> new Run()));
        }
    }

    private void tend(Kube kube, Json pod, Run run) throws InterruptedException {
        String path = "/api/v1/namespaces/" + kube.namespace() + "/pods/" + pod.name();
        Process process = run.process;
        if (pod.has("metadata.deletionTimestamp")) {
            if (process == null || !process.isAlive()) {
                kube.request("DELETE", path, "{gracePeriodSeconds: 0, preconditions: {uid: '" + pod.uid() + "'}}");
            } else if (run.killAt == null) {
                run.killAt = Instant.now().plusSeconds(pod.number("metadata.deletionGracePeriodSeconds"));
                process.destroy();
            } else if (Instant.now().isAfter(run.killAt)) {
                processes.kill(pod.uid());
            }
        } else if (!pod.has("spec.nodeName")) {
            // The server gives no grace period to a Pod that is on no node.
            kube.request(
                    "POST",
                    path + "/binding",
                    Json.of(Map.of("metadata", Map.of("name", pod.name()), "target", Map.of("name", "local")))
                            .toJson());
        } else if (pod.text("status.phase").equals("Failed")) {
            // As after the kubelet has evicted it, which a test can play by writing that phase.
            processes.kill(pod.uid());
        } else if (process != null && ReadyStatus.hasNewImage(pod)) {
            processes.kill(pod.uid());
            run.process = null;
            report(kube, pod, "Running", false, "Its image has changed.");
        } else if (process != null && process.isAlive()) {
            report(kube, pod, "Running", true, isReady(pod) ? "" : "Its readiness probe fails.");
        } else if (process != null) {
            String policy = pod.text("spec.restartPolicy");
            boolean restarts = policy.equals("Always") || (policy.equals("OnFailure") && process.exitValue() != 0);
            String problem = "Its process exited with status " + process.exitValue() + ". Its log is "
                    + processes.log(pod.uid()) + ".";
            report(kube, pod, restarts ? "Running" : process.exitValue() == 0 ? "Succeeded" : "Failed", false, problem);
            run.process = null;
            run.notBefore = restarts ? Instant.now().plus(RESTART_DELAY) : Instant.MAX;
        } else if (Instant.now().isAfter(run.notBefore)) {
            start(kube, pod, run);
        }
    }

    private void start(Kube kube, Json pod, Run run) {
        try {
            PodCommand command = PodCommand.of(kube, pod, folder);
            run.process = processes.start(
                    pod.uid(), requireNonNull(programOf(pod)), command.arguments(), command.variables());
        } catch (IOException | UncheckedIOException | KubeException | IllegalStateException e) {
            run.notBefore = Instant.now().plus(RESTART_DELAY);
            report(kube, pod, pod.text("status.phase"), false, "It cannot start: " + e.getMessage());
        }
    }

    /** Whatever host the probe names, it goes to loopback. */
    @SuppressWarnings("AddressSelection") // a literal has one address
    private boolean isReady(Json pod) throws InterruptedException {
        Json container = pod.at("spec.containers[0]");
        Json get = container.at("readinessProbe.httpGet");
        String port = get.exists() ? get.text("port") : container.text("readinessProbe.tcpSocket.port");
        if (port.isEmpty()) {
            return true;
        }
        int number = (int)
                (port.matches("\\d+")
                        ? Long.parseLong(port)
                        : container.number("ports[name=" + port + "].containerPort"));
        try (Socket socket = new Socket()) {
            if (!get.exists()) {
                socket.connect(new InetSocketAddress(Ports.HOST, number), (int) PROBE_TIMEOUT.toMillis());
                return true;
            }
            URI url = URI.create("http://" + Ports.HOST + ":" + number + "/"
                    + get.text("path").replaceFirst("^/", ""));
            return http.send(
                                    HttpRequest.newBuilder(url)
                                            .timeout(PROBE_TIMEOUT)
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    < 400;
        } catch (IOException | IllegalArgumentException down) {
            return false;
        }
    }

    /** @param problem empty if it is ready */
    private void report(Kube kube, Json pod, String phase, boolean runs, String problem) {
        Json known = pod.condition("Ready");
        if (known.exists()
                && known.text("message").equals(problem)
                && pod.text("status.phase").equals(phase)) {
            return;
        }
        Map<String, Object> status = new HashMap<>(ReadyStatus.ofPod(
                pod,
                phase,
                runs,
                problem.isEmpty() ? "" : "ContainersNotReady",
                problem,
                problem.isEmpty() ? readySince.get() : Instant.now()));
        status.put("podIP", Ports.HOST);
        kube.patchStatus(
                "pods",
                pod.name(),
                Json.of(Map.of("metadata", Map.of("resourceVersion", pod.resourceVersion()), "status", status))
                        .toJson());
    }

    @Override
    public void close() {
        processes.close();
    }
}
