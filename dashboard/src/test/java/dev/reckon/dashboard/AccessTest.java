package dev.reckon.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletRequest;

class AccessTest {
    private static final List<String> PATHS =
            List.of("/reckon", "/reckon/api/resources", "/reckon/assets/live.js", "/%72eckon/api;x/overview");

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, 127.0.0.1, localhost:8080",
        "127.0.0.1, 127.0.0.1, LOCALHOST",
        "127.0.0.1, 127.0.1.1, 127.0.1.1:80",
        "0:0:0:0:0:0:0:1, 0:0:0:0:0:0:0:1, [::1]:8080",
        "[0:0:0:0:0:0:0:1], [0:0:0:0:0:0:0:1], localhost"
    })
    void admitsLoopback(String remote, String local, String host) {
        assertThatCode(() -> AccessGuard.requireLoopback(request(remote, local, host)))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.7, 192.0.2.1, localhost",
        // What the application sees after Tomcat has believed "X-Forwarded-For: 127.0.0.1" from another Pod.
        "127.0.0.1, 192.0.2.1, localhost",
        "192.0.2.7, 127.0.0.1, localhost",
        "127.0.0.1, 127.0.0.1, localhost.example",
        "127.0.0.1, 127.0.0.1, 127.0.0.1.example",
        "127.0.0.1, 127.0.0.1, ''"
    })
    void refusesEveryoneElse(String remote, String local, String host) {
        assertThatThrownBy(() -> AccessGuard.requireLoopback(request(remote, local, host)))
                .hasMessageContaining("reckon.dashboard.allow-remote=true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "framework"})
    void forwardedHeadersOpenNothing(String strategy) {
        try (Host host = Host.start("server.forward-headers-strategy=" + strategy)) {
            for (String path : PATHS) {
                assertThat(host.get(path).status()).as(path).isEqualTo(200);
                assertThat(List.of(
                                host.get(path, "Host", "ops.example"),
                                host.get(path, "Host", "ops.example", "X-Forwarded-Host", "localhost"),
                                host.get(path, "Host", "ops.example", "Forwarded", "for=127.0.0.1;host=localhost"),
                                host.get(path, "X-Forwarded-For", "192.0.2.7"),
                                host.get(path, "Origin", "https://other.example")))
                        .extracting(Host.Reply::status)
                        .as(path)
                        .containsOnly(403);
            }
        }
    }

    @Test
    void aPropertyOpensItAndLinksFollowTheProxy() {
        try (Host host = Host.start(
                "reckon.dashboard.allow-remote=true",
                "server.forward-headers-strategy=framework",
                "server.request.header.forwarded.use-prefix=true")) {
            Host.Reply reply = host.get(
                    "/reckon", "Host", "ops.example", "X-Forwarded-For", "192.0.2.7", "X-Forwarded-Prefix", "/team");

            assertThat(reply.status()).isEqualTo(200);
            assertThat(reply.body()).contains("href=\"/team/reckon/resources\"");
        }
    }

    private static MockHttpServletRequest request(String remote, String local, String host) {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.setRemoteAddr(remote);
        request.setLocalAddr(local);
        request.addHeader("Host", host);
        return request;
    }
}
