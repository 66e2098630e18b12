package dev.reckon.internal.reconcile.children;

import java.time.Duration;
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
        @Nullable Duration retryAfter) {}
