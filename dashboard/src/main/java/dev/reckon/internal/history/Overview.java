package dev.reckon.internal.history;

import dev.reckon.Ref;
import dev.reckon.internal.view.ClusterView;
import dev.reckon.internal.view.InformerView;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This replica as a whole.
 *
 * @param lease {@code namespace/name} of the Lease, or null without leader election
 * @param holder who holds the Lease, if known
 * @param problems why the replica is not ready, or cannot work in some namespace, each with its cure
 * @param webhooks null if there are none
 * @param replica this one's host name, which is its Pod's
 * @param leaderPod null with no election, or no holder
 * @param startedAt since when everything is counted
 * @param staleSince when the API server was last heard from; null unless it does not answer
 * @param notices the guarantees that it cannot give as it is set up, each with its cure
 * @param clusters the others that its passes use, the troubled first
 */
public record Overview(
        boolean leader,
        @Nullable String lease,
        @Nullable String holder,
        boolean ready,
        List<String> problems,
        List<ReconcilerView> reconcilers,
        List<InformerView> informers,
        @Nullable WebhooksView webhooks,
        String replica,
        @Nullable Ref leaderPod,
        Instant startedAt,
        @Nullable Instant staleSince,
        List<String> notices,
        RestartsView restarts,
        List<ClusterView> clusters) {}
