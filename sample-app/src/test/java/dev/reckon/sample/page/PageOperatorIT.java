package dev.reckon.sample.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import dev.reckon.testkit.Request;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

@ReckonTest
class PageOperatorIT {
    private static final String HOME = """
            apiVersion: samples.reckon.dev/v1
            kind: Page
            metadata: {name: home}
            spec: {html: hello}
            """;

    @Test
    void newPageCostsThreeWrites(Kube kube, FaultProxy proxy) {
        kube.apply(HOME);

        Json page = kube.awaitReady("pages", "home");
        assertThat(page.number("status.bytes")).isEqualTo(5);
        assertThat(kube.get("configmaps", "home-html").text("data['index.html']"))
                .isEqualTo("hello");
        proxy.assertSilent(Duration.ofSeconds(1));
        proxy.assertWrites("apply configmaps/home-html 201", "patch pages/home 200", "patch pages/home/status 200");
    }

    @Test
    void pageGetsReadyOnAThrottledServerWithLaggingWatches(Kube kube, FaultProxy proxy) {
        proxy.holdWatches("configmaps");
        FaultRule throttle = proxy.once(Request::isWrite).fail(429, Map.of("Retry-After", "1"));

        kube.apply(HOME);
        kube.awaitReady("pages", "home");
        assertThat(throttle.hits()).isEqualTo(1);
    }
}
