package dev.reckon.internal.webhook;

/** Hears of each review. */
@FunctionalInterface
public interface WebhookListener {
    /** Who has sent the request that was reviewed; nobody for a conversion. */
    record Sender(String user, boolean dryRun) {
        static final Sender NOBODY = new Sender("", false);
    }

    void reviewed(WebhookSpec hook, Answer answer, Sender sender, long nanos);
}
