package dev.reckon.internal.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.internal.spec.InvalidSetupException;
import java.net.Proxy;
import java.util.List;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretKubeconfigTest {
    private static String text(String cluster, String user) {
        return """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: c}}]
            clusters: [{name: c, cluster: {%s}}]
            users: [{name: c, user: {%s}}]
            """.formatted(cluster, user);
    }

    private static SecretKubeconfig read(String cluster, String user) {
        return new SecretKubeconfig(text(cluster, user).getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec: {command: date}",
                "auth-provider: {name: oidc}",
                "tokenFile: token",
                "client-certificate: a.crt",
                "client-key: a.key"
            })
    void programsAndFilesAreRefusedByName(String field) {
        assertThatThrownBy(() -> read("server: 'https://spoke.invalid'", "token: t, " + field))
                .hasMessageContaining("has " + field.replaceFirst(":.*", "") + ", but");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server: 'https://spoke.invalid', certificate-authority: ca.crt",
                "server: 'http://spoke.invalid'",
                "server: 'https://spoke.invalid/other?path='",
                "server: 'https://me:hunter2@spoke.invalid'",
                "server: 'https://spoke.invalid', proxy-url: 'socks5://proxy.invalid'",
                "server: ['hunter2"
            })
    void unsafeOrBrokenClusterIsRefusedAndNotQuoted(String cluster) {
        assertThatThrownBy(() -> read(cluster, "token: hunter2"))
                .isInstanceOf(InvalidSetupException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void readsTheSameAsWindowsSavesIt() {
        String text = text("server: 'https://spoke.invalid:6443/'", "token: t, exec: null")
                .replace("\n", "\r\n");

        assertThat(List.of(("\ufeff" + text).getBytes(UTF_8), text.getBytes(UTF_16)))
                .map(bytes -> new SecretKubeconfig(bytes).address())
                .containsOnly("https://spoke.invalid:6443");
    }

    @Test
    void otherEncodingIsNamedAsTheCause() {
        byte[] bytes =
                text("server: 'https://spoke.invalid'", "token: hunter2é").getBytes(ISO_8859_1);

        assertThatThrownBy(() -> new SecretKubeconfig(bytes))
                .hasMessageContainingAll("encoding", "UTF-8")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void clientTakesNoProxyOfTheOperatorsAndFollowsNoRedirect() {
        OkHttpClient http =
                read("server: 'https://spoke.invalid'", "token: t").client().getHttpClient();

        assertThat(http.proxy()).isEqualTo(Proxy.NO_PROXY);
        assertThat(http.followRedirects()).isFalse();
    }

    @Test
    void secretsAreMaskedByThemselves() {
        SecretKubeconfig config = read(
                "server: 'https://spoke.invalid', proxy-url: 'http://me:hunter2@proxy.invalid:3128'", "token: abcdef");

        assertThat(config.clean("abcdef and hunter2 at proxy.invalid:3128"))
                .isEqualTo("[redacted] and [redacted] at proxy.invalid:3128");
    }
}
