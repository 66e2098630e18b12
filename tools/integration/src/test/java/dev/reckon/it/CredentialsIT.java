package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.internal.client.Locator;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.ApiClient;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kubeconfigs as people have them, against a server that checks them. */
class CredentialsIT extends OnACluster {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private String kubeconfig(String user) throws IOException {
        write("certs/ca.pem", Files.readString(plane.caCertificate()));
        return """
                current-context: main
                contexts: [{name: main, context: {cluster: main, user: main, namespace: %s}}]
                clusters:
                  - name: main
                    cluster:
                      server: %s
                      certificate-authority: certs/ca.pem
                users: [{name: main, user: %s}]
                """.formatted(namespace, plane.url(), user);
    }

    private Locator locator(String context, Map<String, String> environment) {
        return new Locator("", context, environment, folder.resolve("home"), folder.resolve("account"));
    }

    private ApiClient client(Path... files) {
        return locator(
                        "",
                        Map.of(
                                "KUBECONFIG",
                                Stream.of(files).map(Path::toString).collect(Collectors.joining(File.pathSeparator))))
                .client();
    }

    private static String whoAmI(ApiClient client) throws IOException {
        okhttp3.Request request = new okhttp3.Request.Builder()
                .url(client.getBasePath() + "/apis/authentication.k8s.io/v1/selfsubjectreviews")
                .post(okhttp3.RequestBody.create("{}", okhttp3.MediaType.get("application/json")))
                .build();
        try (okhttp3.Response response = client.getHttpClient().newCall(request).execute()) {
            return response.code() == 401
                    ? "no one"
                    : Json.parse(response.body().string())
                            .text("status.userInfo.username")
                            .replaceFirst(".*:", "");
        }
    }

    private String token(String account) {
        return plane.serviceAccountToken(namespace, account);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "crlf", "bom", "utf-16", "json", "json with tabs and a bom"})
    void everyEncodingIsRead(String form) throws IOException {
        String yaml = kubeconfig("{token: " + token("ann") + "}");
        String json = Json.parse(yaml).toJson();
        byte[] bytes = switch (form) {
            case "crlf" -> yaml.replace("\n", "\r\n").getBytes(UTF_8);
            case "bom" -> ("\uFEFF" + yaml).getBytes(UTF_8);
            case "utf-16" -> ("\uFEFF" + yaml).getBytes(StandardCharsets.UTF_16LE);
            case "json" -> json.getBytes(UTF_8);
            case "json with tabs and a bom" ->
                ("\uFEFF" + json.replace("{", "{\r\n\t").replace("/", "\\/")).getBytes(UTF_8);
            default -> yaml.getBytes(UTF_8);
        };

        assertThat(whoAmI(client(Files.write(folder.resolve("config"), bytes)))).isEqualTo("ann");
    }

    @Test
    void tokenFileAsPowerShellSavesItIsRead() throws IOException {
        Files.writeString(folder.resolve("token"), "\uFEFF" + token("ann") + "\r\n", StandardCharsets.UTF_16LE);

        assertThat(whoAmI(client(write("config", kubeconfig("{tokenFile: token}")))))
                .isEqualTo("ann");
    }

    @Test
    void otherEncodingIsNamedAsTheCause() throws IOException {
        Path file = Files.writeString(
                folder.resolve("config"), "# é\n" + kubeconfig("{token: t}"), StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> client(file)).hasMessageContainingAll(file.toString(), "encoding", "Save it as UTF-8");
    }

    @Test
    void severalFilesMergeWithTheFirstWinningAndPathsRelativeToEach() throws IOException {
        write("elsewhere/token", token("bob") + "\n");
        Path first = write("elsewhere/config", """
                contexts: [{name: other, context: {cluster: main, user: bob, namespace: chosen}}]
                users: [{name: main, user: {token: %s}}, {name: bob, user: {tokenFile: token}}]
                """.formatted(token("ann")));
        Path second = write("config", kubeconfig("{token: loses}"));
        assertThat(whoAmI(client(folder.resolve("missing"), first, write("empty", ""), second)))
                .isEqualTo("ann");

        Locator chosen = locator("other", Map.of("KUBECONFIG", first + File.pathSeparator + second));
        assertThat(whoAmI(chosen.client()) + " " + chosen.namespace()).isEqualTo("bob chosen");
    }

    @Test
    void clientCertificateRunsAnOperator() {
        properties.put("reckon.kubeconfig", plane.clientCertificateKubeconfig().toString());
        start(script);

        assertThat(readyWidget("a", "{}").isReady()).isTrue();
    }

    @Test
    void podsCredentialsAndNamespaceAreUsedAndItsTokenIsReadAgain() throws IOException {
        write("account/ca.crt", Files.readString(plane.caCertificate()));
        write("account/namespace", "operators\n");
        write("account/token", "expired");
        Locator inCluster = locator(
                "",
                Map.of(
                        "KUBERNETES_SERVICE_HOST",
                        plane.url().getHost(),
                        "KUBERNETES_SERVICE_PORT",
                        String.valueOf(plane.url().getPort())));
        ApiClient client = inCluster.client();
        assertThat(whoAmI(client) + " " + inCluster.namespace()).isEqualTo("no one operators");

        write("account/token", token("rotated"));
        eventually(() -> assertThat(whoAmI(client)).isEqualTo("rotated"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void execPluginRunsAgainWhenItsTokenExpiresOrIsRefused(boolean expires) throws IOException {
        assertThat(write("bin/plugin", "#!/bin/sh\ntest -n \"$KUBERNETES_EXEC_INFO\" && cat \"$FOLDER/$1\"\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        String credential = "{\"kind\": \"ExecCredential\", \"status\": {\"token\": \"%s\"%s}}";
        write(
                "credential",
                expires
                        ? credential.formatted(token("ann"), ", \"expirationTimestamp\": \"" + Instant.now() + "\"")
                        : credential.formatted("revoked", ""));
        ApiClient client = client(write(
                "config",
                kubeconfig(
                        "{exec: {apiVersion: client.authentication.k8s.io/v1, command: ./bin/plugin, args: [credential], env: [{name: FOLDER, value: "
                                + folder + "}]}}")));
        assertThat(whoAmI(client)).isEqualTo(expires ? "ann" : "no one");

        write("credential", credential.formatted(token("bob"), ""));
        eventually(() -> assertThat(whoAmI(client)).isEqualTo("bob"));
    }

    @Test
    void writeWithARefusedTokenIsSentAgainWithTheNewOne() throws IOException {
        write("token", "revoked");
        ApiClient client = client(write("config", kubeconfig("{tokenFile: token}")));
        write("token", token("ann"));

        assertThat(whoAmI(client)).isEqualTo("ann");
    }
}
