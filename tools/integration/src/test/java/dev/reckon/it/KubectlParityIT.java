package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.reckon.internal.client.Locator;
import dev.reckon.internal.webhook.Issued;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import javax.net.ServerSocketFactory;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** Whatever the real kubectl connects with, Reckon connects with, as the same user. */
class KubectlParityIT extends OnACluster {
    private static final String REVIEWS = "/apis/authentication.k8s.io/v1/selfsubjectreviews";

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    private void kubeconfig(Object server, String moreCluster, String user) throws IOException {
        Files.writeString(folder.resolve("config"), """
        current-context:\tc
        contexts: [{name: c, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: {server: '%s', certificate-authority: '%s', %s}}]
        users: [{name: u, user: %s}]
        ---
        """.formatted(server, plane.caCertificate(), moreCluster, user));
        environment.put("KUBECONFIG", folder.resolve("config").toString());
    }

    private ApiClient client() {
        return new Locator("", "", environment, folder, folder).client();
    }

    private static Json user(ApiClient client) throws IOException {
        okhttp3.Request request = new okhttp3.Request.Builder()
                .url(client.getBasePath() + REVIEWS)
                .post(okhttp3.RequestBody.create("{}", okhttp3.MediaType.get("application/json")))
                .build();
        try (okhttp3.Response response = client.getHttpClient().newCall(request).execute()) {
            return Json.parse(response.body().string()).at("status.userInfo");
        }
    }

    /** Returns the user that the server takes both for. */
    private Json sameUser() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                        plane.kubectl().toString(),
                        "--cache-dir=" + folder,
                        "create",
                        "--raw=" + REVIEWS,
                        "--filename=" + Files.writeString(folder.resolve("review"), "{}"))
                .redirectErrorStream(true);
        builder.environment()
                .keySet()
                .removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
        builder.environment().putAll(environment);
        Process kubectl = builder.start();
        String printed = new String(kubectl.getInputStream().readAllBytes(), UTF_8);
        assertThat(kubectl.waitFor()).as(printed).isZero();
        Json user = user(client());
        assertThat(user).isEqualTo(Json.parse(printed).at("status.userInfo")).matches(Json::exists);
        return user;
    }

    private String token(String account) {
        return plane.serviceAccountToken(namespace, account);
    }

    private String pem(String which) throws IOException {
        Path kubeconfig = plane.clientCertificateKubeconfig();
        return Files.readString(kubeconfig.resolveSibling(
                Json.parse(Files.readString(kubeconfig)).text("users[0].user.client-" + which)));
    }

    private String plugin(Map<String, Object> status, String more) throws IOException {
        Files.writeString(
                folder.resolve("credential"),
                new Gson()
                        .toJson(Map.of(
                                "apiVersion",
                                "client.authentication.k8s.io/v1",
                                "kind",
                                "ExecCredential",
                                "status",
                                status)));
        return "exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh, args: [-c, 'cd %s; echo \"$KUBERNETES_EXEC_INFO\" >> runs; cat credential'], %s}"
                .formatted(folder, more);
    }

    private HttpsServer serve(Function<HttpsExchange, String> answer) throws IOException {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(plane.serverTls()));
        server.createContext("/", exchange -> {
            byte[] reply =
                    Json.parse(answer.apply((HttpsExchange) exchange)).toJson().getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
        closing(() -> server.stop(0));
        return server;
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTPS_PROXY", "https_proxy with no scheme", "https", "login"})
    void proxies(String how) throws Exception {
        Tunnel tunnel = closing(new Tunnel(
                how.equals("https") ? plane.serverTls().getServerSocketFactory() : ServerSocketFactory.getDefault(),
                plane.url().getPort()));
        String address = "localhost:" + tunnel.port();
        switch (how) {
            case "HTTPS_PROXY" ->
                environment.putAll(Map.of(
                        "HTTPS_PROXY", "http://" + address, "NO_PROXY", "other.test,10.0.0.0/8,api.cluster.test:1"));
            case "https_proxy with no scheme" -> environment.put("https_proxy", address);
            default -> environment.put("NO_PROXY", "*");
        }
        String url = how.equals("https")
                ? ", proxy-url: 'https://" + address + "'"
                : how.equals("login") ? ", proxy-url: 'http://me:p%40ss@" + address + "'" : "";
        // Loopback is never proxied, and only the tunnel knows this name.
        kubeconfig("https://api.cluster.test", "tls-server-name: localhost" + url, "{token: " + token("ann") + "}");

        sameUser();

        assertThat(tunnel.requests)
                .hasSize(2)
                .allMatch(head -> head.startsWith("CONNECT api.cluster.test:443")
                        && head.contains("Basic bWU6cEBzcw==") == how.equals("login"));
    }

    @Test
    void proxyWhoseCertificateHasOnlyItsNameAndAnAuthorityFileAsPeopleSaveIt() throws Exception {
        Issued named = Issued.forHosts(List.of("localhost"), Instant.now(), Duration.ofHours(1));
        SSLContext tls = SslBundle.of(new PemSslStoreBundle(
                        PemSslStoreDetails.forCertificate(named.certificate()).withPrivateKey(named.key()), null))
                .createSslContext();
        Tunnel tunnel =
                closing(new Tunnel(tls.getServerSocketFactory(), plane.url().getPort()));
        kubeconfig(
                "https://api.cluster.test",
                "tls-server-name: localhost, proxy-url: 'https://localhost:" + tunnel.port() + "'",
                "{token: " + token("ann") + "}");
        useAuthority("\uFEFF# Ours\r\n" + named.key() + named.authority() + Files.readString(plane.caCertificate()));

        assertThat(sameUser().text("username")).endsWith(":ann");
    }

    @Test
    void authorityIsReadAgainAfterARotation() throws Exception {
        kubeconfig(plane.url(), "", "{token: " + token("ann") + "}");
        useAuthority(Issued.forHosts(List.of("localhost"), Instant.now(), Duration.ofHours(1))
                .authority());
        ApiClient client = client();
        assertThatThrownBy(() -> user(client)).isInstanceOf(IOException.class);

        useAuthority(Files.readString(plane.caCertificate()));

        assertThat(user(client).text("username")).endsWith(":ann");
    }

    @Test
    void authorityBesideSkippingItsCheckIsRefused() throws Exception {
        kubeconfig(plane.url(), "insecure-skip-tls-verify: true", "{token: " + token("ann") + "}");

        assertThatThrownBy(this::client).hasMessageContaining("Remove insecure-skip-tls-verify");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{token: t}", "{username: a, password: b}", "{exec: {command: ./absent}}"})
    void plainServerThatIsNotOnLoopbackGetsNoCredentials(String user) throws Exception {
        // It stands for the proxy that leads there, so nothing leaves this machine.
        HttpServer way = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        way.createContext("/", exchange -> {
            byte[] reply = ("{\"status\": {\"userInfo\": \""
                            + exchange.getRequestHeaders().getFirst("Authorization") + "\"}}")
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        way.start();
        closing(() -> way.stop(0));
        kubeconfig("http://cluster.invalid", "", user);
        environment.put("HTTP_PROXY", "http://127.0.0.1:" + way.getAddress().getPort());

        assertThat(user(client()).toJson()).isEqualTo("\"null\"");
    }

    private void useAuthority(String text) throws IOException {
        Path config = folder.resolve("config");
        Files.writeString(
                config,
                Files.readString(config)
                        .replace(
                                plane.caCertificate().toString(),
                                Files.writeString(folder.resolve("authority.pem"), text)
                                        .toString()));
    }

    @Test
    void serverNameIsSentAsSni() throws Exception {
        HttpsServer server = serve(exchange -> "{status: {userInfo: {names: "
                + ((ExtendedSSLSession) exchange.getSSLSession())
                        .getRequestedServerNames().stream()
                                .map(name -> ((SNIHostName) name).getAsciiName())
                                .toList()
                + "}}}");
        kubeconfig("https://127.0.0.1:" + server.getAddress().getPort(), "tls-server-name: localhost", "{token: t}");

        assertThat(sameUser().text("names[0]")).isEqualTo("localhost");
    }

    @Test
    void serverWhoseCertificateIsForAnotherNameGetsNoWrite() throws Exception {
        kubeconfig(plane.url(), "tls-server-name: elsewhere.test", "{token: " + token("ann") + "}");

        assertThatThrownBy(() -> user(client())).isInstanceOf(SSLPeerUnverifiedException.class);
    }

    @Test
    void emptySettingsAndImpersonation() throws Exception {
        kubeconfig(
                plane.url(),
                "",
                "{token: " + token("ann") + ", auth-provider: null, as: '', as-groups: null, exec: null}");
        assertThat(sameUser().text("username")).endsWith(":ann");

        kubeconfig(
                plane.url(),
                "",
                "{token: " + plane.token()
                        + ", as: bob, as-uid: '7', as-groups: [a, b], as-user-extra: {example.com/why: [audit]}}");
        assertThat(sameUser().toJson()).contains("bob", "example.com/why", "\"b\"");
    }

    @Test
    void keyAsOpensslWritesItAndInOneFileWithItsCertificate() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        X500Name name = new X500Name("CN=elliptic");
        byte[] certificate = new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(Instant.EPOCH),
                        Date.from(Instant.now().plusSeconds(3600)),
                        name,
                        keys.getPublic())
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                .getEncoded();
        byte[] key = new ECPrivateKey(
                        256,
                        ((java.security.interfaces.ECPrivateKey) keys.getPrivate()).getS(),
                        null,
                        X9ObjectIdentifiers.prime256v1)
                .getEncoded();
        Files.writeString(
                folder.resolve("both.pem"),
                block("EC PARAMETERS", X9ObjectIdentifiers.prime256v1.getEncoded())
                        + block("EC PRIVATE KEY", key)
                        + block("CERTIFICATE", certificate));
        plane = closing(ControlPlane.builder()
                .apiServerFlags("--client-ca-file="
                        + Files.writeString(folder.resolve("ca.pem"), block("CERTIFICATE", certificate)))
                .start());
        kubeconfig(
                plane.url(),
                "",
                "{client-certificate: both.pem, client-key: both.pem, " + plugin(Map.of("token", "unused"), "") + "}");

        assertThat(sameUser().text("username")).isEqualTo("elliptic");
        assertThat(folder.resolve("runs")).doesNotExist();
    }

    private static String block(String type, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(type, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "unknown-to-the-server"})
    void pluginsCertificateCountsBesideAToken(String token) throws Exception {
        kubeconfig(
                plane.url(),
                "tls-server-name: localhost, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]",
                "{"
                        + plugin(
                                Map.of(
                                        "token",
                                        token,
                                        "clientCertificateData",
                                        pem("certificate"),
                                        "clientKeyData",
                                        pem("key")),
                                "provideClusterInfo: true")
                        + "}");

        sameUser();

        assertThat(Files.readAllLines(folder.resolve("runs")).stream()
                        .filter(line -> !line.isEmpty())
                        .map(line -> Json.parse(line).at("spec.cluster"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void pluginsCertificateIsRefreshed() throws Exception {
        kubeconfig(
                plane.url(),
                "",
                "{"
                        + plugin(
                                Map.of(
                                        "clientCertificateData",
                                        pem("certificate"),
                                        "clientKeyData",
                                        pem("key"),
                                        "expirationTimestamp",
                                        Instant.now().toString()),
                                "")
                        + "}");
        ApiClient client = client();
        assertThat(user(client).text("username")).isNotEmpty().doesNotContain("ann");

        plugin(Map.of("token", token("ann")), "");

        eventually(() -> assertThat(user(client).text("username")).endsWith(":ann"));
    }

    @Test
    void oidcProviderUsesItsTokenAndRefreshesAnExpiredOne() throws Exception {
        String fresh = token("bob");
        HttpsServer issuer =
                serve(exchange -> exchange.getRequestURI().getPath().equals("/token")
                        ? "{access_token: a, token_type: Bearer, id_token: " + fresh + "}"
                        : "{token_endpoint: 'https://127.0.0.1:"
                                + exchange.getLocalAddress().getPort() + "/token'}");
        String user =
                "{auth-provider: {name: oidc, config: {id-token: %s, refresh-token: r, client-id: c, idp-issuer-url: 'https://127.0.0.1:"
                        + issuer.getAddress().getPort() + "', idp-certificate-authority: '" + plane.caCertificate()
                        + "'}}}";
        kubeconfig(plane.url(), "", user.formatted(token("ann")));
        assertThat(sameUser().text("username")).endsWith(":ann");

        kubeconfig(
                plane.url(),
                "",
                user.formatted(
                        "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\":1}".getBytes(UTF_8))
                                + ".c2ln"));

        assertThat(user(client()).text("username")).endsWith(":bob");
        assertThat(sameUser().text("username")).endsWith(":bob");
    }
}
