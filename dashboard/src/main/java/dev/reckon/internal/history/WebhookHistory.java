package dev.reckon.internal.history;

import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.webhook.Answer;
import dev.reckon.internal.webhook.WebhookListener;
import dev.reckon.internal.webhook.WebhookSpec;
import dev.reckon.internal.webhook.Webhooks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Counts the reviews of each hook, and keeps the latest refusals. */
public final class WebhookHistory implements WebhookListener {
    private static final int MOST_LISTED = 20;
    private static final int MOST_KEPT = 200;
    private static final int MOST_REASONS = 10;

    private final Clocks clocks;
    private final Map<String, Map<Answer.Result, Long>> totals = new HashMap<>();
    // By all but their time, so that a client that retries takes one place. The newest is last.
    private final Map<List<Object>, WebhooksView.Refusal> refusals = new LinkedHashMap<>();
    private long refused;

    WebhookHistory(Clocks clocks) {
        this.clocks = clocks;
    }

    @Override
    public synchronized void reviewed(WebhookSpec hook, Answer answer, Sender sender, long nanos) {
        totals.computeIfAbsent(hook.name(), name -> new EnumMap<>(Answer.Result.class))
                .merge(answer.result(), 1L, Long::sum);
        if (answer.result() != Answer.Result.ALLOWED) {
            String object = Texts.shorten(answer.object());
            List<String> reasons = answer.violations().stream()
                    .limit(MOST_REASONS)
                    .map(Texts::shorten)
                    .toList();
            String user = Texts.shorten(sender.user());
            List<Object> key = List.of(hook.name(), object, reasons, user, sender.dryRun());
            WebhooksView.Refusal earlier = refusals.remove(key);
            refusals.put(
                    key,
                    new WebhooksView.Refusal(
                            clocks.now(),
                            hook.name(),
                            object,
                            reasons,
                            earlier == null ? 1 : earlier.count() + 1,
                            user,
                            sender.dryRun()));
            refused++;
            if (refusals.size() > MOST_KEPT) {
                refusals.remove(refusals.keySet().iterator().next());
            }
        }
    }

    public synchronized WebhooksView view(Webhooks served) {
        List<WebhooksView.Hook> views = new ArrayList<>();
        for (String name : served.names()) {
            Map<Answer.Result, Long> counts = totals.getOrDefault(name, Map.of());
            views.add(new WebhooksView.Hook(
                    name,
                    counts.getOrDefault(Answer.Result.ALLOWED, 0L),
                    counts.getOrDefault(Answer.Result.REFUSED, 0L),
                    counts.getOrDefault(Answer.Result.ERROR, 0L)));
        }
        List<WebhooksView.Refusal> listed = newestFirst().limit(MOST_LISTED).toList();
        return new WebhooksView(
                served.port(),
                served.certificateExpiresAt(),
                views,
                listed,
                served.migrations(),
                refused - listed.stream().mapToLong(WebhooksView.Refusal::count).sum(),
                newestFirst().skip(MOST_LISTED).toList());
    }

    public synchronized List<WebhooksView.Refusal> refusalsOf(String object) {
        return newestFirst().filter(refusal -> refusal.object().equals(object)).toList();
    }

    private Stream<WebhooksView.Refusal> newestFirst() {
        List<WebhooksView.Refusal> all = new ArrayList<>(refusals.values());
        Collections.reverse(all);
        return all.stream();
    }
}
