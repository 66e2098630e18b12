package dev.reckon.manifests;

import com.google.gson.JsonObject;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs an application once on a local control plane, so that the JVM learns which classes it uses. */
final class TrainingRun {
    private static final String LEASE = "training";
    private static final String HOST = "127.0.0.1";
    // Not the dashboard: most operators never show it, and the cache's classes are all loaded at the start.
    private static final List<String> PROBES = List.of("health/liveness", "health/readiness", "prometheus");

    private final RuntimeFolder folder;
    private final Path log;
    private final Consumer<String> warn;

    TrainingRun(RuntimeFolder folder, Path log, Consumer<String> warn) {
        this.folder = folder;
        this.log = log;
        this.warn = warn;
    }

    void run(Path classes, List<JsonObject> examples) throws IOException, InterruptedException {
        try (ControlPlane plane = ControlPlane.start();
                WorkloadSimulator unused = new WorkloadSimulator(plane.kube().in("")).automatic()) {
            Kube kube = plane.kube();
            installCrds(kube, classes.resolve("META-INF/reckon/crds"));
            installCrds(kube, ModelFiles.external(classes));
            int port = freePort();
            Process application = start(plane.kubeconfig(), port);
            try {
                kube.withTimeout(Duration.ofMinutes(5))
                        .awaitList("leases", all -> !all.isEmpty() || !application.isAlive());
                if (!application.isAlive()) {
                    throw new ManifestException(
                            "The application ended during its training run. " + log + " has its output.");
                }
                reconcile(kube, examples);
                PROBES.forEach(path -> probe(port, path));
                application.destroy();
                if (!application.waitFor(10, TimeUnit.MINUTES) || !Files.exists(folder.cache())) {
                    throw new ManifestException("The training run has left no cache. " + log + " has its output.");
                }
            } finally {
                application.destroyForcibly();
            }
        }
    }

    private Process start(Path kubeconfig, int port) throws IOException {
        List<String> command = new ArrayList<>(folder.training());
        command.addAll(List.of(
                "--reckon.kubeconfig=" + kubeconfig,
                "--reckon.context=",
                "--reckon.leader-election.enabled=true",
                "--reckon.leader-election.namespace=default",
                "--reckon.leader-election.lease-name=" + LEASE,
                "--reckon.webhooks.port=0",
                "--reckon.webhooks.url=https://" + HOST + ":0",
                "--reckon.webhooks.certificate=generated",
                "--reckon.webhooks.ssl-bundle=",
                "--server.address=" + HOST,
                "--server.port=" + port));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        // A client of the application's own must not find a real cluster either.
        builder.environment().keySet().removeIf(name -> name.startsWith("KUBERNETES_"));
        builder.environment().put("KUBECONFIG", kubeconfig.toString());
        return builder.start();
    }

    private static void installCrds(Kube kube, Path crds) throws IOException {
        for (Path file : CrdFiles.filesIn(crds)) {
            kube.installCrds(Files.readString(file));
        }
    }

    private void reconcile(Kube kube, List<JsonObject> examples) {
        List<Json> resources = new ArrayList<>();
        try {
            examples.stream()
                    .map(each -> kube.apply(each.toString()))
                    // Others, such as a Secret, are only there to be read.
                    .filter(each -> each.has("metadata.generation"))
                    .forEach(resources::add);
            for (Json resource : resources) {
                Kube home = kube.in(resource.text("metadata.namespace"));
                warnUnless(
                        () -> home.awaitReady(resource.text("kind"), resource.name()),
                        resource,
                        "did not become ready, so the cache lacks some classes");
            }
        } finally {
            cleanUp(kube, resources);
        }
    }

    /** The control plane is thrown away, so this is the last chance to undo what was made outside. */
    private void cleanUp(Kube kube, List<Json> resources) {
        for (Json resource : resources) {
            Kube home = kube.in(resource.text("metadata.namespace"));
            home.delete(resource.text("kind"), resource.name());
            warnUnless(
                    () -> home.awaitGone(resource.text("kind"), resource.name()),
                    resource,
                    "was not cleaned up, so what it made outside may be left");
        }
    }

    private void warnUnless(Runnable wait, Json resource, String otherwise) {
        try {
            wait.run();
        } catch (AssertionError timedOut) {
            warn.accept("In the training run, " + resource.text("kind") + " " + resource.name() + " " + otherwise
                    + ". See " + log + ".");
        }
    }

    /** The web server starts after the engine, and an application may have none. */
    private void probe(int port, String path) {
        try {
            URLConnection request = URI.create("http://" + HOST + ":" + port + "/actuator/" + path)
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            request.setReadTimeout(60_000);
            request.getInputStream().close();
        } catch (IOException e) {
            warn.accept("/actuator/" + path + " did not answer in the training run, so the cache lacks its classes.");
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}
