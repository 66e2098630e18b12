package dev.reckon.internal.webhook;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.observe.Metrics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The meters of the hooks. */
final class WebhookMetrics {
    private record Series(Map<Enum<?>, Counter> counters, Timer duration) {}

    private final Map<String, Series> hooks = new HashMap<>();

    WebhookMetrics(List<WebhookSpec> specs, Metrics metrics, Supplier<Number> remainingSeconds) {
        for (WebhookSpec spec : specs) {
            Tags tags = Tags.of("hook", spec.name());
            hooks.put(
                    spec.name(),
                    new Series(
                            metrics.counters(
                                    "reckon.webhook.requests", "Reviews", tags, "result", Answer.Result.values()),
                            metrics.timer("reckon.webhook.duration", "How long hooks take", tags)));
        }
        metrics.gauge(
                "reckon.webhook.certificate.remaining.seconds",
                "For how long the serving certificate is still valid",
                Tags.empty(),
                remainingSeconds);
    }

    void reviewed(WebhookSpec hook, Answer answer, long nanos) {
        Series series = requireNonNull(hooks.get(hook.name()));
        requireNonNull(series.counters().get(answer.result())).increment();
        series.duration().record(nanos, TimeUnit.NANOSECONDS);
    }
}
