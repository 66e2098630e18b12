package dev.reckon.internal.webhook;

import dev.reckon.internal.spec.WebhookSpec;

/** Hears of each review. */
@FunctionalInterface
public interface WebhookListener {
    void reviewed(WebhookSpec hook, Answer answer, long nanos);
}
