package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.ReplySize;
import dev.reckon.internal.codec.Trees;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.X509TrustManager;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** The kubeconfig's {@code oidc} provider. New tokens stay in memory, and the file is never written. */
final class OidcProvider implements Identity.Source {
    private final Kubeconfig.Section config;
    private final Map<String, String> environment;
    private String token;
    private String refreshToken;

    OidcProvider(Kubeconfig.Section config, Map<String, String> environment) {
        this.config = config;
        this.environment = environment;
        this.token = config.text("id-token");
        this.refreshToken = config.text("refresh-token");
    }

    @Override
    public Identity get() throws IOException {
        if (!Instant.now().isBefore(refreshAt(token))) {
            refresh();
        }
        return new Identity(Identity.bearer(token), null, refreshAt(token));
    }

    private void refresh() throws IOException {
        HttpUrl discovery = HttpUrl.parse(
                config.text("idp-issuer-url").replaceFirst("/$", "") + "/.well-known/openid-configuration");
        if (discovery == null || refreshToken.isEmpty()) {
            throw new IOException("its id-token has expired, and it lacks a refresh-token or an idp-issuer-url");
        }
        HttpUrl endpoint = HttpUrl.parse(
                Trees.text(send(new Request.Builder().url(discovery).build()), "token_endpoint"));
        if (endpoint == null) {
            throw new IOException("its issuer names no token endpoint");
        }
        FormBody.Builder form =
                new FormBody.Builder().add("grant_type", "refresh_token").add("refresh_token", refreshToken);
        Request.Builder request = new Request.Builder().url(endpoint);
        if (config.text("client-secret").isEmpty()) {
            form.add("client_id", config.text("client-id"));
        } else {
            request.header(
                    "Authorization",
                    Credentials.basic(
                            URLEncoder.encode(config.text("client-id"), UTF_8),
                            URLEncoder.encode(config.text("client-secret"), UTF_8)));
        }
        JsonObject reply = send(request.post(form.build()).build());
        if (Trees.text(reply, "id_token").isEmpty()) {
            throw new IOException("its issuer gave no id_token");
        }
        token = Trees.text(reply, "id_token");
        refreshToken = reply.has("refresh_token") ? Trees.text(reply, "refresh_token") : refreshToken;
    }

    private JsonObject send(Request request) throws IOException {
        byte[] authority = config.bytes("idp-certificate-authority");
        X509TrustManager trust = TlsSockets.trusting(authority, false);
        OkHttpClient.Builder http = new OkHttpClient.Builder()
                .sslSocketFactory(TlsSockets.context(trust, null).getSocketFactory(), trust)
                .callTimeout(Duration.ofSeconds(30));
        Optional.ofNullable(Proxies.parse(Proxies.fromEnvironment(request.url(), environment)))
                .ifPresent(proxy -> Proxies.use(http, proxy, authority));
        try (Response response = http.build().newCall(request).execute()) {
            if (!response.isSuccessful()) {
                throw new IOException("its issuer answers " + response.code() + "; log in again");
            }
            return Documents.parse(new String(ReplySize.read(response.body().byteStream()), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new IOException("its issuer does not answer with JSON", e);
        }
    }

    private static Instant refreshAt(String token) {
        String[] parts = token.split("\\.", -1);
        try {
            return parts.length != 3
                    ? Instant.MIN
                    : Instant.ofEpochSecond(Trees.number(
                                    Documents.parse(
                                            new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8)),
                                    0,
                                    "exp")
                            - 10);
        } catch (IllegalArgumentException e) {
            return Instant.MIN;
        }
    }
}
