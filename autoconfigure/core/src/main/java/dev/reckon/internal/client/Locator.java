package dev.reckon.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.spec.InvalidSetupException;
import io.kubernetes.client.openapi.ApiClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cluster in the first of: the configured files, {@code KUBECONFIG}, the pod's credentials, the home
 * directory.
 */
public record Locator(
        String configured, String context, Map<String, String> environment, Path home, Path serviceAccount) {
    public static Locator ofThisMachine(String configured, String context) {
        Path home = Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        return new Locator(
                configured, context, System.getenv(), home, Path.of("/var/run/secrets/kubernetes.io/serviceaccount"));
    }

    public ApiClient client() {
        return Clients.of(find(), environment);
    }

    /** Returns the context's or the pod's namespace. With an ApiClient of the user's own, there may be neither. */
    public String namespace() {
        try {
            String namespace = find().namespace();
            return !namespace.isEmpty() ? namespace : podNamespace();
        } catch (InvalidSetupException noKubeconfig) {
            return podNamespace();
        }
    }

    /** Returns the server that a setting or the Pod names. Null means that there is at most the home directory's. */
    public @Nullable HttpUrl configuredServer() {
        return source().isEmpty() ? null : find().server();
    }

    /** Returns what names the cluster, for a message; empty if nothing but the home directory may. */
    public String source() {
        if (!configured.isEmpty() || !context.isEmpty()) {
            return configured.isEmpty() ? "reckon.context" : "reckon.kubeconfig";
        } else if (!environment.getOrDefault("KUBECONFIG", "").isEmpty()) {
            return "KUBECONFIG";
        }
        return hasPodAccount() ? "the Pod's service account" : "";
    }

    private boolean hasPodAccount() {
        return !environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").isEmpty()
                && Files.exists(serviceAccount.resolve("token"));
    }

    private Kubeconfig find() {
        String listed = configured.isEmpty() ? environment.getOrDefault("KUBECONFIG", "") : configured;
        if (!listed.isEmpty()) {
            List<Path> files = Stream.of(listed.split(File.pathSeparator, -1))
                    .filter(each -> !each.isEmpty())
                    .map(Path::of)
                    .filter(Files::exists)
                    .toList();
            if (files.isEmpty()) {
                String source = configured.isEmpty() ? "KUBECONFIG" : "reckon.kubeconfig";
                throw new InvalidSetupException(
                        source + " names " + listed + ", and there is no such kubeconfig file.",
                        "Correct " + source + ".");
            }
            return Kubeconfig.read(files, context);
        }
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        Path usual = home.resolve(".kube").resolve("config");
        if (context.isEmpty() && hasPodAccount()) {
            String server = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                    + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
            Path token = serviceAccount.resolve("token");
            return new Kubeconfig(
                    "in-cluster",
                    new Kubeconfig.Section(token, Trees.of("server", server, "certificate-authority", "ca.crt")),
                    new Kubeconfig.Section(token, Trees.of("tokenFile", "token")),
                    "");
        } else if (Files.exists(usual)) {
            return Kubeconfig.read(List.of(usual), context);
        }
        throw new InvalidSetupException(
                "No cluster is configured: KUBECONFIG is not set, the kubeconfig " + usual
                        + " does not exist, and there is no service account token.",
                "Set KUBECONFIG or reckon.kubeconfig. In a pod, leave automountServiceAccountToken on.");
    }

    private String podNamespace() {
        try {
            return Files.readString(serviceAccount.resolve("namespace")).strip();
        } catch (IOException notInAPod) {
            return "default";
        }
    }
}
