package dev.reckon.internal.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This replica as a whole.
 *
 * @param lease {@code namespace/name} of the Lease, or null without leader election
 * @param holder who holds the Lease, if known
 * @param problems why the replica is not ready, each with its cure
 * @param webhooks null if there are none
 */
public record Overview(
        boolean leader,
        @Nullable String lease,
        @Nullable String holder,
        boolean ready,
        List<String> problems,
        List<ReconcilerView> reconcilers,
        List<InformerView> informers,
        @Nullable WebhooksView webhooks) {}
