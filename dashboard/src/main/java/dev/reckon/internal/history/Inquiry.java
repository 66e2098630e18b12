package dev.reckon.internal.history;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the API server has just said of a resource, beyond what the operator watches.
 *
 * @param events newest first
 * @param problem why its Events are not known, if they are not
 * @param pods the troubles of the Pods of its workloads that are not ready
 */
public record Inquiry(List<Event> events, @Nullable String problem, List<String> pods) {
    public static final Inquiry NOTHING = new Inquiry(List.of(), null, List.of());

    /** A Kubernetes Event, from whichever source. */
    public record Event(
            String uid, Instant at, boolean warning, String reason, String message, String source, long count) {}
}
