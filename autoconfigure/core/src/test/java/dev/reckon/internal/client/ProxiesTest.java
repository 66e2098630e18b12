package dev.reckon.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    @ParameterizedTest
    @CsvSource({
        "api.example.com,'',true",
        "api.example.com,example.com,false",
        "api.example.com,.example.com,false",
        "example.com,.example.com,true",
        "api.example.com,*.EXAMPLE.com,false",
        "myexample.com,example.com,true",
        "example.com:6443,'a, example.com:6443',false",
        "example.com,example.com:6443,true",
        "10.1.2.3,10.0.0.0/8,false",
        "11.1.2.3,10.0.0.0/8,true",
        "example.com,10.0.0.0/8,true",
        "[fd00::1],fd00::/8,false",
        "[fd00::1],fd00::1,false",
        "example.com,*,false",
        "localhost,'',false",
        "127.0.0.2,'',false"
    })
    void noProxyIsReadAsGoReadsIt(String host, String noProxy, boolean proxied) {
        assertThat(Proxies.fromEnvironment(
                        HttpUrl.get("https://" + host), Map.of("https_proxy", "p", "NO_PROXY", noProxy)))
                .isEqualTo(proxied ? "p" : "");
    }

    @ParameterizedTest
    @CsvSource({
        "proxy,http://proxy:80",
        "https://proxy/,https://proxy:443",
        "socks5://proxy,socks5://proxy:1080",
        "ftp://proxy,null"
    })
    void proxyWithNoPortHasItsSchemes(String given, String meant) {
        assertThat(String.valueOf(Proxies.parse(given))).isEqualTo(meant);
    }
}
