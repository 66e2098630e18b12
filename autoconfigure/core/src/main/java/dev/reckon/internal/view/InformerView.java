package dev.reckon.internal.view;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One watch.
 *
 * @param resource such as {@code pages.samples.reckon.dev}
 * @param namespace empty for all
 * @param selector label or field selector; empty for none
 * @param absent whether its kind is optional and not installed, which is no problem
 */
public record InformerView(
        String resource,
        String namespace,
        String selector,
        boolean synced,
        int size,
        @Nullable String resourceVersion,
        @Nullable Instant lastContact,
        @Nullable String problem,
        boolean absent) {}
