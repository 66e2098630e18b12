package dev.reckon.sample.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The alert rules in a real Prometheus, over made-up figures of three operators. {@link DemoIT} has real ones. */
class AlertRulesIT {
    // N stands for a counter that rises with each scrape.
    private static final String WELL_AND_SICK = """
            reckon_leader{job="well",instance="a"} 1
            reckon_leader{job="well",instance="b"} 0
            reckon_ready{job="well"} 1
            reckon_resources{job="well",state="failed"} 0
            reckon_resources{job="well",state="waiting"} 9
            reckon_queue_wait_seconds_bucket{job="well",le="1"} N
            reckon_queue_wait_seconds_bucket{job="well",le="+Inf"} N
            reckon_watch_lag_seconds{job="well"} 1
            reckon_api_requests_total{job="well",code="409"} N
            reckon_webhook_requests_total{job="well",result="refused"} N
            reckon_webhook_certificate_remaining_seconds{job="well"} 3000000
            reckon_webhook_requests_total{job="sick",result="error"} N
            reckon_webhook_certificate_remaining_seconds{job="sick"} 60
            reckon_leader{job="sick"} 0
            reckon_ready{job="sick"} 0
            reckon_restarts_oldest_seconds{job="well"} 60
            reckon_restarts_oldest_seconds{job="sick"} 4000
            reckon_resources{job="sick",state="failed"} 1
            reckon_resources{job="sick",state="stuck"} 1
            reckon_resources{job="sick",state="looping"} 1
            reckon_queue_wait_seconds_bucket{job="sick",le="1"} 0
            reckon_queue_wait_seconds_bucket{job="sick",le="30"} N
            reckon_queue_wait_seconds_bucket{job="sick",le="+Inf"} N
            reckon_watch_lag_seconds{job="sick"} 45
            reckon_api_requests_total{job="sick",code="200"} N
            reckon_api_requests_total{job="sick",code="503"} N
            """;
    private static final String GONE_AFTER_ONE_SCRAPE = "reckon_leader{job=\"gone\"} 1\n";

    @Test
    void eachAlertRisesForItsTroubleAndOnlyThen(@TempDir Path folder) throws Exception {
        AtomicInteger scrapes = new AtomicInteger();
        HttpServer figures = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        figures.createContext("/", exchange -> {
            int scrape = scrapes.incrementAndGet();
            String text = WELL_AND_SICK.replace("N", Integer.toString(scrape));
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            exchange.sendResponseHeaders(200, 0);
            try (exchange) {
                exchange.getResponseBody().write((scrape == 1 ? text + GONE_AFTER_ONE_SCRAPE : text).getBytes(UTF_8));
            }
        });
        figures.start();
        try (Prometheus prometheus =
                Prometheus.scrape("127.0.0.1:" + figures.getAddress().getPort(), folder)) {
            List<String> expected = new ArrayList<>(List.of("gone ReckonNoLeader"));
            prometheus.rules().forEach(rule -> expected.add("sick " + rule.text("name")));

            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(prometheus.query("ALERTS"))
                            .map(alert -> alert.text("metric.job") + " " + alert.text("metric.alertname"))
                            .containsExactlyInAnyOrderElementsOf(expected));
        } finally {
            figures.stop(0);
        }
    }
}
