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
 * @param earlierRefusals those of them that are still known
 */
public record WebhooksView(
        int port,
        @Nullable Instant certificateExpiresAt,
        List<Hook> hooks,
        List<Refusal> refusals,
        List<MigrationProgress> migrations,
        long omittedRefusals,
        List<Refusal> earlierRefusals) {
    /** One hook, and how its reviews have ended. */
    public record Hook(String name, long allowed, long refused, long failed) {}

    /**
     * The reviews of one object that one hook has refused for the same reasons, or failed on.
     *
     * @param reasons each with its field's path and without its value
     * @param user who has sent the request; empty if that is not known
     */
    public record Refusal(
            Instant at, String hook, String object, List<String> reasons, long count, String user, boolean dryRun) {}
}
