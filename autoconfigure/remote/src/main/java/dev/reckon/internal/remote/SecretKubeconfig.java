package dev.reckon.internal.remote;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.client.Clients;
import dev.reckon.internal.client.Kubeconfig;
import dev.reckon.internal.client.Proxies;
import dev.reckon.internal.client.UnconnectedSockets;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.TextFiles;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.spec.InvalidSetupException;
import io.kubernetes.client.openapi.ApiClient;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A kubeconfig from a Secret. Whoever wrote it may be a tenant, so it runs no program, reads no file, and gets neither
 * the operator's credentials nor its proxies. Only the fields that are listed here are passed on.
 */
final class SecretKubeconfig {
    private static final Set<String> OF_CLUSTER =
            Set.of("server", "certificate-authority-data", "insecure-skip-tls-verify", "tls-server-name", "proxy-url");
    private static final Set<String> OF_USER = Set.of(
            "token",
            "username",
            "password",
            "client-certificate-data",
            "client-key-data",
            "as",
            "as-uid",
            "as-groups",
            "as-user-extra");
    // Each with what to use in its place.
    private static final Map<String, String> REFUSED = new TreeMap<>(Map.of(
            "exec", "a token or a client certificate",
            "auth-provider", "a token or a client certificate",
            "tokenFile", "token",
            "client-certificate", "client-certificate-data",
            "client-key", "client-key-data",
            "certificate-authority", "certificate-authority-data"));
    private static final Path NO_FILE = Path.of("its Secret");

    private final JsonObject cluster;
    private final JsonObject user;
    private final Kubeconfig config;
    private final HttpUrl server;
    private final Redactor redactor = new Redactor();

    /** Throws {@link InvalidSetupException} if it cannot or may not be used. The message quotes nothing of it. */
    SecretKubeconfig(byte[] text) {
        JsonObject document = parse(text);
        JsonArray contexts = Trees.array(document, "contexts");
        String current = Trees.text(document, "current-context");
        JsonObject context = named(
                document,
                "context",
                current.isEmpty() && contexts.size() == 1 ? Trees.text(contexts.get(0), "name") : current);
        this.cluster = allowed(named(document, "cluster", Trees.text(context, "cluster")), OF_CLUSTER);
        this.user = Trees.text(context, "user").isEmpty()
                ? new JsonObject()
                : allowed(named(document, "user", Trees.text(context, "user")), OF_USER);
        this.config = new Kubeconfig(
                "current",
                new Kubeconfig.Section(NO_FILE, cluster),
                new Kubeconfig.Section(NO_FILE, user),
                Trees.text(context, "namespace"));
        this.server = checked(config.server(), Trees.text(cluster, "proxy-url"));
        redactor.note(KindId.SECRET, secrets());
    }

    String address() {
        return server.toString().replaceFirst("/$", "");
    }

    HttpUrl server() {
        return server;
    }

    String namespace() {
        return config.namespace().isEmpty() ? "default" : config.namespace();
    }

    /** Returns a digest of all that decides whom a TLS connection trusts, and whom it shows. */
    String tlsIdentity() {
        return DigestUtils.sha256Hex(String.join(
                "\n",
                Trees.text(cluster, "certificate-authority-data"),
                Trees.text(user, "client-certificate-data"),
                Trees.text(user, "client-key-data")));
    }

    /** Returns the values in it that must not be shown, as a Secret would have them. */
    JsonObject secrets() {
        JsonObject values = Trees.of(
                "proxy",
                Trees.text(cluster, "proxy-url")
                        .replaceFirst("^[^@]*$|@[^@]*$", "")
                        .replaceFirst("^.*:", ""));
        Stream.of("token", "password", "client-key-data")
                .forEach(key -> values.addProperty(key, Trees.text(user, key)));
        return Trees.holding("stringData", values);
    }

    /** Returns a text without its secrets, which a server may have quoted. */
    String clean(String text) {
        return redactor.message(text);
    }

    /** Returns a new client. It throws {@link InvalidSetupException} if a certificate cannot be read. */
    ApiClient client() {
        ApiClient client = Clients.of(config, Map.of());
        OkHttpClient.Builder http = client.getHttpClient().newBuilder().followRedirects(false);
        String proxy = Trees.text(cluster, "proxy-url");
        if (!proxy.startsWith("https://")) {
            // A plain socket uses the JVM's SOCKS proxy, whatever its HTTP client says.
            http.socketFactory(new UnconnectedSockets() {
                @Override
                public Socket createSocket() {
                    return new Socket(Proxy.NO_PROXY);
                }
            });
        } else if (!System.getProperty("socksProxyHost", "").isEmpty()) {
            throw new InvalidSetupException(
                    "Its kubeconfig has an https proxy, which could only be reached through the operator's own SOCKS proxy.",
                    "Use an http proxy, or none.");
        }
        // Or it would take the JVM's.
        return client.setHttpClient((proxy.isEmpty() ? http.proxy(Proxy.NO_PROXY) : http).build());
    }

    private static JsonObject parse(byte[] bytes) {
        try {
            return Documents.parse(TextFiles.read(new ByteArrayInputStream(bytes)));
        } catch (CharConversionException e) {
            throw new InvalidSetupException(
                    "Its kubeconfig cannot be read: " + e.getMessage() + ".", "Store it as UTF-8.");
        } catch (IOException | IllegalArgumentException quotesIt) {
            throw new InvalidSetupException(
                    "Its kubeconfig is not one document of YAML or JSON.",
                    "Store what kubectl config view --raw --minify --flatten prints.");
        }
    }

    private static JsonObject named(JsonObject document, String sort, String name) {
        return Trees.array(document, sort + "s").asList().stream()
                .filter(entry -> Trees.text(entry, "name").equals(name))
                .map(entry -> Trees.object(entry, sort))
                .findFirst()
                .orElseThrow(() -> new InvalidSetupException(
                        "Its kubeconfig lacks "
                                + (sort.equals("context")
                                        ? "a current context."
                                        : "the " + sort + " of its current context."),
                        "Store what kubectl config view --raw --minify --flatten prints."));
    }

    private static JsonObject allowed(JsonObject section, Set<String> fields) {
        REFUSED.forEach((field, instead) -> {
            if (!Trees.text(section, field).isEmpty()
                    || !Trees.object(section, field).isEmpty()) {
                throw new InvalidSetupException(
                        "Its kubeconfig has " + field + ", but one from a Secret may run no program and read no file.",
                        "Use " + instead + " in its place.");
            }
        });
        section.keySet().retainAll(fields);
        return section;
    }

    private static HttpUrl checked(@Nullable HttpUrl server, String proxy) {
        if (server == null
                || server.query() != null
                || server.fragment() != null
                || !(server.username() + server.password()).isEmpty()
                || !(server.isHttps() || (Proxies.isLoopback(server) && proxy.isEmpty()))) {
            throw new InvalidSetupException(
                    "Its kubeconfig has no plain https address as its server.", "Write that as in https://host:6443.");
        } else if (proxy.contains("://") && !proxy.matches("https?://.*")) {
            // The JDK would offer such a proxy the login that the operator has for its own.
            throw new InvalidSetupException(
                    "Its kubeconfig has a proxy-url that is neither http nor https.", "Use such a proxy, or none.");
        }
        return server;
    }
}
