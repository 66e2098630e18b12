package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/**
 * A real etcd and kube-apiserver on loopback, with credentials of their own and RBAC on. There are no nodes, so no Pod
 * runs; see {@link WorkloadSimulator}. Its processes and files go when it is closed or the JVM ends.
 *
 * <p>The programs come from the first of: the folder in {@code KUBEBUILDER_ASSETS}, the user's cache, conda-forge (if
 * micromamba, mamba or conda is on the PATH) and the Kubernetes project's envtest archives. An archive is checked
 * against its SHA-512. Where the exact version has none, the newest of the same minor version is used. The kit's
 * download of those archives is tested only against a local server.
 */
public final class ControlPlane implements AutoCloseable {
    static final String VERSION_PROPERTY = "reckon.testkit.kubernetes-version";
    static final String CONTEXT = "reckon-test";
    private static final String API_SERVER = "kube-apiserver";
    private static final String CONTROLLER_MANAGER = "kube-controller-manager";
    private static final List<String> COLLECTORS = List.of("garbagecollector", "namespace");
    private static final Duration START_UP = Duration.ofMinutes(2);
    private static final Map<String, ControlPlane> SHARED = new HashMap<>();

    private final Path bin;
    private final Path folder;
    private final Processes processes;
    private final Credentials credentials;
    private final List<String> extraFlags;
    private final String etcdUrl = "http://" + Ports.HOST + ":" + Ports.free();
    private final URI url = URI.create("https://" + Ports.HOST + ":" + Ports.free());
    private final ApiServer api;
    private final Kube kube;
    private final Path kubeconfig;
    private volatile boolean shared;
    private volatile boolean tendsVolumes;
    private Set<String> collected = Set.of();

    private ControlPlane(Path bin, Path folder, Processes processes, List<String> extraFlags)
            throws IOException, GeneralSecurityException {
        this.bin = bin;
        this.folder = folder;
        this.processes = processes;
        this.extraFlags = List.copyOf(extraFlags);
        credentials = new Credentials(folder);
        api = new ApiServer(url, credentials.clientTls(), credentials.token());
        kube = new Kube(api, () -> tendsVolumes);
        kubeconfig = writeKubeconfig("admin", Map.of("token", credentials.token()), "default");
    }

    /** Starts a control plane with the defaults of {@link #builder()}. */
    public static ControlPlane start() {
        return builder().start();
    }

    /** Chooses what to start. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * The control plane that all tests in this JVM share, started on first use. Closing it does nothing, and it refuses
     * what would disturb other tests: killing its API server and starting a controller manager.
     */
    public static ControlPlane shared() {
        return shared(builder().version);
    }

    /** As {@link #shared()}, for the given Kubernetes version. */
    public static ControlPlane shared(String version) {
        return shared("tests", version);
    }

    /**
     * A second control plane that all tests in this JVM share, to stand for another cluster. It is started on first
     * use.
     */
    public static ControlPlane second() {
        return shared("second", builder().version);
    }

    /** Apart from {@link #shared()}, where another operator may be running. */
    static ControlPlane forExploration() {
        return shared("exploration", builder().version);
    }

    private static synchronized ControlPlane shared(String purpose, String version) {
        return SHARED.computeIfAbsent(purpose + " " + version, key -> {
            ControlPlane plane = builder().version(version).start();
            plane.shared = true;
            return plane;
        });
    }

    /** The administrator's client, in the namespace {@code default}. */
    public Kube kube() {
        return kube;
    }

    /** The API server's address. It stays the same across a restart. */
    public URI url() {
        return url;
    }

    /** The version that the API server reports, such as {@code 1.34.3}. */
    public String version() {
        return kube.request("GET", "/version", "").text("gitVersion").replaceAll("^v|[-+].*", "");
    }

    /** The PEM file of the authority that signed the server's certificate. */
    public Path caCertificate() {
        return folder.resolve("ca.crt");
    }

    /** The administrator's bearer token. */
    public String token() {
        return credentials.token();
    }

    /** TLS for a server on 127.0.0.1, such as a webhook, with a certificate signed by {@link #caCertificate()}. */
    public SSLContext serverTls() {
        return credentials.serverTls();
    }

    /** The kubectl program. Pass it {@code --kubeconfig}, or it will use your own cluster. */
    public Path kubectl() {
        return Binaries.program(bin, "kubectl");
    }

    /** The etcd that this control plane runs, for {@link WorkloadSimulator#run}. */
    public Path etcd() {
        return Binaries.program(bin, "etcd");
    }

    /** A kubeconfig file for the administrator, with a token. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** A kubeconfig file for an administrator, which names a client certificate and key by their absolute paths. */
    public Path clientCertificateKubeconfig() {
        credentials.issueAdminCertificate();
        return writeKubeconfig(
                "certificate",
                Map.of("client-certificate", file("admin.crt"), "client-key", file("admin.key")),
                "default");
    }

    /** A kubeconfig file with {@link #serviceAccountToken}, whose context is in the account's namespace. */
    public Path serviceAccountKubeconfig(String namespace, String name) {
        return writeKubeconfig("account", Map.of("token", serviceAccountToken(namespace, name)), namespace);
    }

    /**
     * The manifest of a Secret through which an operator in another cluster reaches this one as its administrator. The
     * kubeconfig is under the key {@code value}, as Cluster API writes it.
     */
    public String kubeconfigSecret(String name) {
        return kubeconfigSecret(name, "default", token());
    }

    /**
     * As {@link #kubeconfigSecret(String)}, with a namespace for its context, and a token such as a service account's.
     */
    public String kubeconfigSecret(String name, String namespace, String token) {
        try {
            String authority = Base64.getEncoder().encodeToString(Files.readAllBytes(caCertificate()));
            return secret(
                    name,
                    kubeconfig(
                            Map.of("server", url.toString(), "certificate-authority-data", authority),
                            Map.of("token", token),
                            namespace));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new token, valid for a day. The service account is created if it is missing, with no permissions. */
    public String serviceAccountToken(String namespace, String name) {
        Kube there = kube.in(namespace);
        if (there.find("serviceaccounts", name).isEmpty()) {
            there.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: '" + name + "'}}");
        }
        String path = "/api/v1/namespaces/" + namespace + "/serviceaccounts/" + name + "/token";
        return kube.request("POST", path, "{spec: {expirationSeconds: 86400}}").text("status.token");
    }

    /** Kills the API server without warning, as a crash would. Its data stays in etcd. */
    public synchronized void killApiServer() {
        refuseIfShared("Killing its API server");
        processes.kill(API_SERVER);
    }

    /** Starts the API server again after {@link #killApiServer()}, and waits until it is ready. */
    public synchronized void startApiServer() {
        if (processes.isRunning(API_SERVER)) {
            return;
        }
        processes.start(API_SERVER, Flags.apiServer(url, etcdUrl, extraFlags));
        awaitStart(API_SERVER, () -> api.answers("/readyz") && api.answers("/api/v1/namespaces/default"));
    }

    /** Whether kube-controller-manager is installed. conda-forge has it; the envtest archives do not. */
    public boolean canStartControllerManager() {
        return Files.isExecutable(Binaries.program(bin, CONTROLLER_MANAGER));
    }

    /**
     * Starts kube-controller-manager, and waits until it collects garbage. It also deletes namespaces, makes default
     * service accounts, and binds and protects volumes. Install CRDs first: it notices new ones only every 30 s.
     *
     * @param moreControllers others to run, such as {@code statefulset}
     */
    public synchronized void startControllerManager(String... moreControllers) {
        refuseIfShared("A controller manager");
        if (!canStartControllerManager()) {
            throw new IllegalStateException("There is no " + CONTROLLER_MANAGER + " in " + bin + ". Put it there, or"
                    + " install from conda-forge: unset KUBEBUILDER_ASSETS, clear Reckon's cache and put micromamba"
                    + " on PATH.");
        }
        tendsVolumes = true;
        List<String> controllers = new ArrayList<>(COLLECTORS);
        controllers.addAll(List.of("serviceaccount", "persistentvolume-binder", "pvc-protection", "pv-protection"));
        controllers.addAll(List.of(moreControllers));
        run(controllers);
    }

    /** Has garbage of all kinds collected and namespaces deleted, if there is a controller manager to do that. */
    synchronized void startCollectors() {
        Set<String> crds =
                kube.list("customresourcedefinitions").stream().map(Json::name).collect(Collectors.toSet());
        if (canStartControllerManager() && !(processes.isRunning(CONTROLLER_MANAGER) && collected.containsAll(crds))) {
            run(COLLECTORS);
            collected = crds;
        }
    }

    private void run(List<String> controllers) {
        processes.kill(CONTROLLER_MANAGER);
        processes.start(CONTROLLER_MANAGER, Flags.controllerManager(kubeconfig, controllers));
        Kube system = kube.in("kube-system");
        String orphan = system.create("""
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  generateName: garbage-
                  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]
                """).name();
        awaitStart(CONTROLLER_MANAGER, () -> system.find("configmaps", orphan).isEmpty());
    }

    /** Ends the processes and deletes their files. */
    @Override
    public void close() {
        if (!shared) {
            processes.close();
        }
    }

    String etcdUrl() {
        return etcdUrl;
    }

    /** Stops etcd and the API server, lets an action change etcd's data folder, and starts both again. */
    synchronized void restartWith(Consumer<Path> changeData) {
        killApiServer();
        processes.kill("etcd");
        changeData.accept(folder.resolve("etcd"));
        processes.start("etcd", Flags.etcd(etcdUrl));
        startApiServer();
    }

    ApiServer api() {
        return api;
    }

    Path writeKubeconfig(String name, Map<String, String> cluster, Map<String, String> user, String namespace) {
        return Folders.write(
                folder.resolve(name + "-" + Credentials.randomHex(4) + ".kubeconfig"),
                kubeconfig(cluster, user, namespace));
    }

    static String secret(String name, String kubeconfig) {
        return Json.of(Map.of(
                        "apiVersion",
                        "v1",
                        "kind",
                        "Secret",
                        "metadata",
                        Map.of("name", name),
                        "data",
                        Map.of("value", Base64.getEncoder().encodeToString(kubeconfig.getBytes(UTF_8)))))
                .toJson();
    }

    private static String kubeconfig(Map<String, String> cluster, Map<String, String> user, String namespace) {
        Map<String, String> context = Map.of("cluster", CONTEXT, "user", CONTEXT, "namespace", namespace);
        return Documents.yaml(Json.of(Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Config",
                "current-context",
                CONTEXT,
                "clusters",
                List.of(Map.of("name", CONTEXT, "cluster", cluster)),
                "users",
                List.of(Map.of("name", CONTEXT, "user", user)),
                "contexts",
                List.of(Map.of("name", CONTEXT, "context", context)))));
    }

    private Path writeKubeconfig(String name, Map<String, String> user, String namespace) {
        return writeKubeconfig(
                name, Map.of("server", url.toString(), "certificate-authority", file("ca.crt")), user, namespace);
    }

    private void awaitStart(String name, BooleanSupplier ready) {
        boolean started = Await.within(START_UP, () -> {
            processes.checkAlive();
            return ready.getAsBoolean();
        });
        if (!started) {
            throw new IllegalStateException(
                    name + " was not ready within " + Await.text(START_UP) + ". " + processes.logTail(name));
        }
    }

    private void refuseIfShared(String what) {
        if (shared) {
            throw new IllegalStateException(what + " would disturb the other tests on the shared control plane."
                    + " Use one of your own: ControlPlane.start().");
        }
    }

    private String file(String name) {
        return folder.resolve(name).toString();
    }

    /** The choices for a new control plane. */
    public static final class Builder {
        private String version = System.getProperty(VERSION_PROPERTY, "1.34.3");
        private boolean controllerManager;
        private final List<String> flags = new ArrayList<>();

        private Builder() {}

        /**
         * The Kubernetes version; by default the system property {@code reckon.testkit.kubernetes-version}, or 1.34.3.
         * It has no effect while {@code KUBEBUILDER_ASSETS} is set.
         */
        public Builder version(String version) {
            this.version = version;
            return this;
        }

        /** Also calls {@link ControlPlane#startControllerManager}. */
        public Builder controllerManager() {
            controllerManager = true;
            return this;
        }

        /** Adds flags for kube-apiserver, such as {@code --feature-gates=...}. */
        public Builder apiServerFlags(String... flags) {
            this.flags.addAll(List.of(flags));
            return this;
        }

        /** Installs the programs if need be, starts them and waits until they are ready. */
        public ControlPlane start() {
            Path bin = Binaries.ofThisMachine().locate(version);
            for (int attempt = 1; ; attempt++) {
                try {
                    return launch(bin);
                } catch (IllegalStateException e) {
                    // Another process can take a port between our choosing it and the server's binding it.
                    if (attempt == 3 || !String.valueOf(e.getMessage()).contains("address already in use")) {
                        throw e;
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException("Cannot prepare a control plane: " + e, e);
                } catch (GeneralSecurityException e) {
                    throw new IllegalStateException("This JVM cannot generate certificates: " + e, e);
                }
            }
        }

        private ControlPlane launch(Path bin) throws IOException, GeneralSecurityException {
            Path folder = Folders.temporary();
            Processes processes = new Processes(bin, folder);
            try {
                ControlPlane plane = new ControlPlane(bin, folder, processes, flags);
                processes.start("etcd", Flags.etcd(plane.etcdUrl));
                plane.startApiServer();
                if (controllerManager) {
                    plane.startControllerManager();
                }
                return plane;
            } catch (Throwable e) {
                processes.close();
                throw e;
            }
        }
    }
}
