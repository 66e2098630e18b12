package dev.reckon.internal.history;

import dev.reckon.internal.spec.PropertyChecks;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The bounds of the history.
 *
 * @param perResource Passes kept for each resource.
 * @param total Passes kept for all resources together.
 * @param keepDeleted Time for which a deleted resource stays on the dashboard.
 */
@ConfigurationProperties("reckon.history")
record HistoryProperties(
        @DefaultValue("20") int perResource,
        @DefaultValue("5000") int total,
        @DefaultValue("5m") Duration keepDeleted) {
    HistoryProperties {
        PropertyChecks.count("history.per-resource", perResource, 1000);
        PropertyChecks.count("history.total", total, 1_000_000);
        PropertyChecks.time("history.keep-deleted", keepDeleted, Duration.ofDays(365));
    }
}
