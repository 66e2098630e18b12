package dev.reckon.internal.coordination;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.Migration;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.Settings;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for an installed leader of the same reconcilers, beside which an application outside the cluster must not run.
 * That leader's Lease may have any name and namespace.
 */
public final class LeaderCheck {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderCheck.class);

    private final Settings.Workstation workstation;
    private final boolean competes;
    private final LeaseScope scope;
    private final KubeCluster cluster;

    public LeaderCheck(Settings.Workstation workstation, Settings settings, KubeCluster cluster) {
        this.workstation = workstation;
        this.competes = settings.election() != null;
        this.scope = LeaseScope.of(settings);
        this.cluster = cluster;
    }

    /**
     * Throws {@link InvalidSetupException} if there is such a leader, and {@link ClusterException} if the server does
     * not say.
     */
    public void run() {
        for (StoredObject lease : leases()) {
            LeaseScope theirs = LeaseScope.storedOn(lease);
            boolean rival = theirs == null ? Migration.isLeaseOf(lease, workstation) : theirs.overlaps(scope);
            if (rival && isHeld(lease.tree("spec")) && !(competes && lease.ref().equals(workstation.lease()))) {
                throw new InvalidSetupException(
                        "These reconcilers have a leader already: " + Trees.text(lease.tree("spec"), "holderIdentity")
                                + " holds the Lease " + lease.ref() + ". Both would write.",
                        "Stop that operator first, or only plan with reckon.plan.enabled=true. To run beside it all the same, set reckon.leader-election.ignore-holder=true.");
            }
        }
    }

    private List<StoredObject> leases() {
        Ref own = workstation.lease();
        if (cluster.permissions().allow("list", Resource.LEASES, new Ref("", ""))) {
            return cluster.transport()
                    .list(Resource.LEASES, new Scope("", LabelSelector.ALL, ""))
                    .items();
        } else if (cluster.permissions().allow("get", Resource.LEASES, own)) {
            return Stream.ofNullable(cluster.transport().get(Resource.LEASES, own))
                    .toList();
        }
        LOG.info("This account may not read Leases, so an installed leader would go unnoticed.");
        return List.of();
    }

    /** This goes by the wall clock, unlike an election, because a start cannot wait to see whether it is renewed. */
    private boolean isHeld(JsonObject lease) {
        return !Trees.text(lease, "holderIdentity").isEmpty()
                && lease.has("renewTime")
                && Instant.parse(Trees.text(lease, "renewTime"))
                        .plusSeconds(Trees.number(lease, 0, "leaseDurationSeconds"))
                        .isAfter(cluster.clocks().now());
    }
}
