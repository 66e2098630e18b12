package dev.reckon.internal.reconcile.children;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a primary's children keep it from being ready.
 *
 * @param failed whether a child has failed, as opposed to taking its time
 * @param retryAfter when to ask the server again; null if only a change can help
 */
public record NotReadyReason(
        boolean failed,

        String reason,
        String message,
        @Nullable Duration retryAfter) {
    /** The reason of a primary that cannot use one of its other clusters. */
    public static final String CLUSTER_UNAVAILABLE = "ClusterUnavailable";

    /**
     * Returns the first that is a failure, or else the first, to be retried as soon as any wants that. Null is none.
     */
    public static @Nullable NotReadyReason worstOf(Stream<@Nullable NotReadyReason> reasons) {
        List<NotReadyReason> all = reasons.filter(Objects::nonNull).toList();
        Duration soonest = all.stream()
                .map(NotReadyReason::retryAfter)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        return all.stream()
                .min(Comparator.comparing(each -> !each.failed))
                .map(worst -> new NotReadyReason(worst.failed, worst.reason, worst.message, soonest))
                .orElse(null);
    }
}
