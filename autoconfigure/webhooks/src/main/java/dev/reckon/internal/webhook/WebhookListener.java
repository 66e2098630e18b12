package dev.reckon.internal.webhook;

/** Hears of each review. */
@FunctionalInterface
public interface WebhookListener {
    void reviewed(WebhookSpec hook, Answer answer, long nanos);
}
