package dev.reckon.benchmark.runner;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A fresh control plane for one run, with the samples' CRDs, an audit log and an account for the contender. */
final class Lab implements AutoCloseable {
    static final String USER = "system:serviceaccount:default:contender";
    static final String SAMPLES = "/apis/samples.reckon.dev/v1/namespaces/default/";
    static final String CORE = "/api/v1/namespaces/default/";

    // Of the runner's own requests, only its edits are logged: they start the clock of "edit to Ready".
    private static final String POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules:
              - {level: Metadata, users: ["$USER"]}
              - {level: Metadata, verbs: [patch], resources: [{group: samples.reckon.dev, resources: [pages]}]}
            """.replace("$USER", USER);

    private final Options options;
    private final String name;
    private final Path auditLog;
    private final ControlPlane plane;
    private final Path kubeconfig;

    Lab(Options options, String name) throws IOException {
        this.options = options;
        this.name = name;
        auditLog = options.results().resolve(name + ".audit");
        Files.deleteIfExists(auditLog);
        plane = ControlPlane.builder()
                .apiServerFlags(
                        "--audit-policy-file="
                                + Files.writeString(options.results().resolve("audit-policy.yaml"), POLICY),
                        "--audit-log-path=" + auditLog,
                        "--audit-log-maxsize=100000")
                .start();
        try (Stream<Path> crds = Files.list(Run.sampleClasses(options).resolve("META-INF/reckon/crds"))) {
            // Schedule needs its webhooks.
            for (Path crd : crds.filter(file -> !file.getFileName().toString().startsWith("schedules"))
                    .toList()) {
                kube().installCrds(Files.readString(crd));
            }
        }
        kubeconfig = plane.serviceAccountKubeconfig("default", "contender");
        kube().apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: contender}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: ServiceAccount, name: contender, namespace: default}]
                """);
    }

    Kube kube() {
        return plane.kube().withTimeout(Duration.ofMinutes(10));
    }

    Audit audit() {
        return new Audit(auditLog);
    }

    /** Returns a Secret that leads to this very control plane, with a new token of the contender's account. */
    String kubeconfigSecret(String name) {
        return plane.kubeconfigSecret(name, "default", plane.serviceAccountToken("default", "contender"));
    }

    /**
     * Starts a contender's JVM.
     *
     * @param sample which of the samples Reckon runs; its peers have only the Page
     */
    Run start(Contender contender, String sample, String phase, String heap, String... arguments) throws IOException {
        return new Run(options, contender, sample, name + "-" + phase, heap, kubeconfig, audit(), arguments);
    }

    /** User and system time of kube-apiserver. Only one runs at a time. */
    double serverCpuMillis() {
        return ProcessHandle.current()
                .descendants()
                .map(ProcessHandle::info)
                .filter(info -> info.command().orElse("").endsWith("kube-apiserver"))
                .flatMap(info -> info.totalCpuDuration().stream())
                .mapToLong(Duration::toMillis)
                .sum();
    }

    void restartServer() {
        plane.killApiServer();
        plane.startApiServer();
    }

    /** Makes namespaces, and leaves the contender its rights in only those that a test accepts. */
    List<String> namespaces(int count, IntPredicate allowed) {
        create("/api/v1/namespaces", count, i -> "{\"metadata\":{\"name\":\"team-" + i + "\"}}");
        String binding =
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: contender}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}, subjects: [{kind: ServiceAccount, name: contender, namespace: default}]}";
        kube().delete("clusterrolebindings", "contender");
        kube().apply(
                        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: volumes}, rules: [{apiGroups: [''], resources: [persistentvolumes], verbs: ['*']}]}");
        kube().apply(binding.formatted("ClusterRoleBinding", "volumes"));
        IntStream.range(0, count)
                .filter(allowed)
                .forEach(i -> kube().in("team-" + i).apply(binding.formatted("RoleBinding", "cluster-admin")));
        return IntStream.range(0, count).mapToObj(i -> "team-" + i).toList();
    }

    void create(String path, int count, IntFunction<String> json) {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<CompletableFuture<Json>> writes = IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> kube().request("POST", path, json.apply(i)).at("kind"), threads))
                    .toList();
            writes.forEach(CompletableFuture::join);
        } finally {
            threads.shutdownNow();
        }
    }

    void forEach(String path, Consumer<Json> action) {
        String next = "";
        do {
            Json part = kube().request("GET", path + "?limit=500&continue=" + next, "");
            part.list("items").forEach(action);
            next = part.text("metadata.continue");
        } while (!next.isEmpty());
    }

    static String sample(String kind, String name, String spec) {
        return "{\"apiVersion\":\"samples.reckon.dev/v1\",\"kind\":\"" + kind + "\",\"metadata\":{\"name\":\"" + name
                + "\"},\"spec\":" + spec + "}";
    }

    @Override
    public void close() throws IOException {
        plane.close();
        Files.deleteIfExists(auditLog);
    }
}
