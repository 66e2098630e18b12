package dev.reckon.internal.history;

import dev.reckon.internal.webhook.MigrationProgress;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This replica's webhooks.
 *
 * @param certificateExpiresAt null while it has no certificate
 * @param refusals the latest, newest first
 * @param omittedRefusals how many earlier ones that list leaves out
 */
public record WebhooksView(
        int port,
        @Nullable Instant certificateExpiresAt,
        List<Hook> hooks,
        List<Refusal> refusals,
        List<MigrationProgress> migrations,
        long omittedRefusals) {
    /** One hook, and how its reviews have ended. */
    public record Hook(String name, long allowed, long refused, long failed) {}

    /**
     * The reviews of one object that one hook has refused, or failed on.
     *
     * @param reasons those of the latest, each with its field's path and without its value
     */
    public record Refusal(Instant at, String hook, String object, List<String> reasons, long count) {}
}
