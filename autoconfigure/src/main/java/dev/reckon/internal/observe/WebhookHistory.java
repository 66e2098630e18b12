package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.spec.WebhookSpec;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.WebhooksView;
import dev.reckon.internal.webhook.Answer;
import dev.reckon.internal.webhook.WebhookListener;
import dev.reckon.internal.webhook.Webhooks;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the reviews of each hook, and keeps the latest refusals. */
public final class WebhookHistory implements WebhookListener {
    private static final int MOST_LISTED = 20;
    private static final int MOST_KEPT = 200;
    private static final int MOST_REASONS = 10;

    private record Series(Map<Enum<?>, Counter> counters, Timer duration, Map<Answer.Result, Long> totals) {}

    private final Clocks clocks;
    private final Map<String, Series> hooks = new TreeMap<>();
    // By hook and object, so that a client that retries takes one place. The newest is last.
    private final Map<List<String>, WebhooksView.Refusal> refusals = new LinkedHashMap<>();
    private long refused;
    private volatile @Nullable Webhooks webhooks;

    public WebhookHistory(List<WebhookSpec> specs, Metrics metrics, Clocks clocks) {
        this.clocks = clocks;
        for (WebhookSpec spec : specs) {
            Tags tags = Tags.of("hook", spec.name());
            hooks.put(
                    spec.name(),
                    new Series(
                            metrics.counters(
                                    "reckon.webhook.requests", "Reviews", tags, "result", Answer.Result.values()),
                            metrics.timer("reckon.webhook.duration", "How long hooks take", tags),
                            new EnumMap<>(Answer.Result.class)));
        }
        metrics.gauge(
                "reckon.webhook.certificate.remaining.seconds",
                "For how long the serving certificate is still valid",
                Tags.empty(),
                this::remainingSeconds);
    }

    public void follow(Webhooks served) {
        webhooks = served;
    }

    @Override
    public synchronized void reviewed(WebhookSpec hook, Answer answer, long nanos) {
        Series series = requireNonNull(hooks.get(hook.name()));
        requireNonNull(series.counters().get(answer.result())).increment();
        series.duration().record(nanos, TimeUnit.NANOSECONDS);
        series.totals().merge(answer.result(), 1L, Long::sum);
        if (answer.result() != Answer.Result.ALLOWED) {
            String object = Texts.shorten(answer.object());
            List<String> key = List.of(hook.name(), object);
            WebhooksView.Refusal earlier = refusals.remove(key);
            refusals.put(
                    key,
                    new WebhooksView.Refusal(
                            clocks.now(),
                            hook.name(),
                            object,
                            answer.violations().stream()
                                    .limit(MOST_REASONS)
                                    .map(Texts::shorten)
                                    .toList(),
                            earlier == null ? 1 : earlier.count() + 1));
            refused++;
            if (refusals.size() > MOST_KEPT) {
                refusals.remove(refusals.keySet().iterator().next());
            }
        }
    }

    public synchronized WebhooksView view() {
        Webhooks served = requireNonNull(webhooks);
        List<WebhooksView.Hook> views = new ArrayList<>();
        hooks.forEach((name, series) -> views.add(new WebhooksView.Hook(
                name,
                series.totals().getOrDefault(Answer.Result.ALLOWED, 0L),
                series.totals().getOrDefault(Answer.Result.REFUSED, 0L),
                series.totals().getOrDefault(Answer.Result.ERROR, 0L))));
        List<WebhooksView.Refusal> listed = newestFirst().limit(MOST_LISTED).toList();
        return new WebhooksView(
                served.port(),
                served.certificateExpiresAt(),
                views,
                listed,
                served.migrations(),
                refused - listed.stream().mapToLong(WebhooksView.Refusal::count).sum());
    }

    public synchronized List<WebhooksView.Refusal> refusalsOf(String object) {
        return newestFirst().filter(refusal -> refusal.object().equals(object)).toList();
    }

    private Stream<WebhooksView.Refusal> newestFirst() {
        List<WebhooksView.Refusal> all = new ArrayList<>(refusals.values());
        Collections.reverse(all);
        return all.stream();
    }

    public boolean isReady() {
        Webhooks served = webhooks;
        return served != null && served.isReady();
    }

    private long remainingSeconds() {
        Webhooks served = webhooks;
        Instant end = served == null ? null : served.certificateExpiresAt();
        return end == null ? 0 : Duration.between(clocks.now(), end).toSeconds();
    }
}
