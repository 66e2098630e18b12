package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.spec.InvalidSetupException;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.credentials.ClientCertificateAuthentication;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Builds the official client for a context. */
final class Clients {
    private Clients() {}

    static ApiClient of(Kubeconfig config) {
        Kubeconfig.Section cluster = config.cluster();
        String where = "The context \"" + config.context() + "\" in " + cluster.file();
        String server =
                cluster.text("server").contains("://") ? cluster.text("server") : "https://" + cluster.text("server");
        if (HttpUrl.parse(server) == null) {
            throw new InvalidSetupException(
                    where + " has no valid server address.", "Set its cluster's server, as in https://host:6443.");
        }
        for (String unsupported : List.of("auth-provider", "as", "as-groups", "username")) {
            if (config.user().fields().has(unsupported)) {
                throw new InvalidSetupException(
                        where + " uses \"" + unsupported + "\", which Reckon does not support.",
                        "Use a token, a client certificate or an exec plugin, or define an ApiClient bean.");
            }
        }
        ClientBuilder builder = new ClientBuilder()
                .setBasePath(server)
                .setCertificateAuthority(cluster.bytes("certificate-authority"))
                .setVerifyingSsl(!cluster.text("insecure-skip-tls-verify").equals("true"))
                .setTlsServerName(cluster.text("tls-server-name").isEmpty() ? null : cluster.text("tls-server-name"));
        BearerToken token;
        try {
            token = authenticate(config, builder);
        } catch (IOException e) {
            String hint = Trees.text(config.user().fields(), "exec", "installHint");
            throw new InvalidSetupException(
                    where + " gives no credentials: " + e + ".",
                    hint.isEmpty() ? "Check its user's token, token file or exec plugin." : hint);
        }
        ApiClient client;
        try {
            client = builder.build();
        } catch (RuntimeException e) {
            throw new InvalidSetupException(
                    where + " has a certificate or key that cannot be read ("
                            + e.getClass().getSimpleName() + ").",
                    "Check that each is in PEM form.");
        }
        OkHttpClient.Builder http = client.getHttpClient().newBuilder();
        if (token != null) {
            http.addInterceptor(token);
        }
        if (!cluster.text("proxy-url").isEmpty()) {
            http.proxy(proxy(cluster.text("proxy-url"), where));
        }
        return client.setHttpClient(http.build());
    }

    private static @Nullable BearerToken authenticate(Kubeconfig config, ClientBuilder builder) throws IOException {
        Kubeconfig.Section user = config.user();
        byte[] certificate = user.bytes("client-certificate");
        byte[] key = user.bytes("client-key");
        BearerToken token = null;
        if (!user.text("tokenFile").isEmpty()) {
            BearerToken.Source file = BearerToken.file(user.path("tokenFile"));
            token = new BearerToken(file, file.get());
        } else if (!user.text("token").isEmpty()) {
            BearerToken.Issued fixed = BearerToken.issue(user.text("token"), Instant.MAX);
            token = new BearerToken(() -> fixed, fixed);
        } else if (Trees.at(user.fields(), "exec") != null) {
            ExecPlugin plugin = new ExecPlugin(config);
            JsonObject status = plugin.run();
            if (status.has("token") || !status.has("clientKeyData")) {
                token = new BearerToken(() -> ExecPlugin.token(plugin.run()), ExecPlugin.token(status));
            } else {
                certificate = Trees.text(status, "clientCertificateData").getBytes(UTF_8);
                key = Trees.text(status, "clientKeyData").getBytes(UTF_8);
            }
        }
        if ((certificate == null) != (key == null)) {
            throw new IOException("a client certificate and its key must come together");
        } else if (certificate != null) {
            builder.setAuthentication(new ClientCertificateAuthentication(certificate, key));
        }
        return token;
    }

    private static Proxy proxy(String url, String where) {
        Matcher parts = Pattern.compile("(http|socks5)://([^/@]+):(\\d{1,5})/?").matcher(url);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw new InvalidSetupException(
                    where + " has a proxy-url that Reckon does not support.",
                    "Use http://host:port or socks5://host:port, or define an ApiClient bean.");
        }
        Proxy.Type type = parts.group(1).equals("http") ? Proxy.Type.HTTP : Proxy.Type.SOCKS;
        return new Proxy(type, new InetSocketAddress(parts.group(2), Integer.parseInt(parts.group(3))));
    }
}
