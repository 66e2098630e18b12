package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import dev.reckon.internal.codec.TextFiles;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.spec.InvalidSetupException;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import okhttp3.CipherSuite;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the official client for a context. */
public final class Clients {
    private static final Logger LOG = LoggerFactory.getLogger(Clients.class);
    // How often Kubernetes expects a projected token to be read again.
    private static final Duration FILES_LAST = Duration.ofMinutes(1);

    private Clients() {}

    public static ApiClient of(Kubeconfig config, Map<String, String> environment) {
        Kubeconfig.Section cluster = config.cluster();
        String where = "The context \"" + config.context() + "\" in " + cluster.file();
        String server = config.address();
        HttpUrl url = config.server();
        if (url == null) {
            throw new InvalidSetupException(
                    where + " has no valid server address.", "Set its cluster's server, as in https://host:6443.");
        }
        byte[] authority = cluster.bytes("certificate-authority");
        boolean verifies = !cluster.text("insecure-skip-tls-verify").equals("true");
        ApiClient client = new ClientBuilder()
                .setBasePath(server)
                .setVerifyingSsl(verifies)
                .setTlsServerName(cluster.text("tls-server-name").isEmpty() ? null : cluster.text("tls-server-name"))
                .build();
        X509TrustManager trust;
        try {
            trust = verifies
                    ? new RotatingTrust(() -> cluster.bytes("certificate-authority"))
                    : requireNonNull(client.getHttpClient().x509TrustManager());
        } catch (IllegalArgumentException e) {
            throw new InvalidSetupException(
                    where + " has a certificate that cannot be read.", "Check that it is in PEM form.");
        }
        if (url.isHttps() && !verifies && authority != null) {
            throw new InvalidSetupException(
                    where
                            + " has a certificate authority together with insecure-skip-tls-verify, which would let anyone pose as the server.",
                    "Remove insecure-skip-tls-verify.");
        }
        // kubectl sends no credentials over http. On loopback they do not leave the machine.
        boolean confidential = url.isHttps()
                || (Proxies.isLoopback(url) && cluster.text("proxy-url").isEmpty());
        if (!confidential && !config.user().fields().isEmpty()) {
            LOG.warn(
                    "{} has the server {}, which is not encrypted, so no credentials are sent to it. Use an https address.",
                    where,
                    server);
        }
        TlsSockets sockets = new TlsSockets(trust, cluster.text("tls-server-name"));
        OkHttpClient.Builder http = client.getHttpClient().newBuilder().sslSocketFactory(sockets, trust);
        if (System.getProperty("java.vm.info", "").contains("emulated-client")) {
            http.connectionSpecs(List.of(chaChaFirst(), ConnectionSpec.CLEARTEXT));
        }
        Authenticator authenticator;
        try {
            authenticator = new Authenticator(
                    confidential ? identities(config, environment, where) : () -> new Identity("", null, Instant.MAX),
                    impersonation(config.user()),
                    sockets);
        } catch (IOException e) {
            String hint = Trees.text(config.user().fields(), "exec", "installHint");
            throw new InvalidSetupException(
                    where + " gives no credentials: " + e + ".",
                    hint.isEmpty() ? "Check its user's token, certificate, provider or exec plugin." : hint);
        }
        String named = cluster.text("proxy-url").isEmpty()
                ? Proxies.fromEnvironment(url, environment)
                : cluster.text("proxy-url");
        URI proxy = Proxies.parse(named);
        if (proxy != null && !(proxy.getScheme().startsWith("socks") && proxy.getUserInfo() != null)) {
            Proxies.use(http, proxy, authority);
        } else if (!named.isEmpty()) {
            throw new InvalidSetupException(
                    where + " has a proxy, from its proxy-url or HTTPS_PROXY, that Reckon does not support.",
                    "Use http://, https:// or socks5:// with no login, or define an ApiClient bean.");
        }
        return client.setHttpClient(http.addInterceptor(authenticator).build());
    }

    /**
     * Only the optimising compiler uses the processor's AES instructions. In a JVM without it, which calls itself an
     * emulated client, ChaCha20 is five times as fast. The server may still choose AES.
     */
    private static ConnectionSpec chaChaFirst() {
        Set<CipherSuite> suites = new LinkedHashSet<>(List.of(CipherSuite.TLS_CHACHA20_POLY1305_SHA256));
        suites.addAll(requireNonNull(ConnectionSpec.MODERN_TLS.cipherSuites()));
        return new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
                .cipherSuites(suites.toArray(CipherSuite[]::new))
                .build();
    }

    /** As with kubectl, a plugin runs only if the user has nothing else. */
    private static Identity.Source identities(Kubeconfig config, Map<String, String> environment, String where) {
        Kubeconfig.Section user = config.user();
        String provider = Trees.text(user.fields(), "auth-provider", "name");
        if (provider.equals("oidc")) {
            return new OidcProvider(
                    new Kubeconfig.Section(user.file(), Trees.object(user.fields(), "auth-provider", "config")),
                    environment);
        } else if (!provider.isEmpty()) {
            throw new InvalidSetupException(
                    where + " uses the auth-provider \"" + provider + "\", which Reckon does not support.",
                    "Use that provider's exec plugin.");
        }
        boolean given = Stream.of("token", "tokenFile", "username", "client-certificate", "client-certificate-data")
                .anyMatch(key -> !user.text(key).isEmpty());
        return given || Trees.object(user.fields(), "exec").isEmpty() ? () -> fromFiles(user) : new ExecPlugin(config);
    }

    private static Identity fromFiles(Kubeconfig.Section user) throws IOException {
        String authorization = Identity.bearer(
                user.text("tokenFile").isEmpty()
                        ? user.text("token")
                        : TextFiles.read(Files.newInputStream(user.path("tokenFile"))));
        if (authorization.isEmpty() && !user.text("tokenFile").isEmpty()) {
            throw new IOException("its token file is empty");
        } else if (authorization.isEmpty() && !user.text("username").isEmpty()) {
            authorization = okhttp3.Credentials.basic(user.text("username"), user.text("password"), UTF_8);
        }
        String certificate = user.pem("client-certificate");
        String key = user.pem("client-key");
        boolean files = Stream.of("tokenFile", "client-certificate", "client-key")
                .anyMatch(file -> !user.text(file).isEmpty());
        return new Identity(
                authorization,
                certificate.isEmpty() && key.isEmpty() ? null : CertifiedKey.read(certificate, key),
                files ? Instant.now().plus(FILES_LAST) : Instant.MAX);
    }

    private static Map<String, List<String>> impersonation(Kubeconfig.Section user) {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        Function<JsonElement, List<String>> texts =
                list -> Trees.array(list).asList().stream().map(Trees::text).toList();
        headers.put("Impersonate-User", List.of(user.text("as")));
        headers.put("Impersonate-Uid", List.of(user.text("as-uid")));
        headers.put("Impersonate-Group", texts.apply(Trees.array(user.fields(), "as-groups")));
        Trees.object(user.fields(), "as-user-extra")
                .asMap()
                .forEach((key, values) ->
                        headers.put("Impersonate-Extra-" + Resource.escaped(key), texts.apply(values)));
        headers.values().removeIf(values -> values.stream().allMatch(String::isEmpty));
        return headers;
    }
}
