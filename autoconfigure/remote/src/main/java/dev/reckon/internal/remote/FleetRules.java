package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.removal.Survivors;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what the clusters of one primary mean for each other. */
final class FleetRules {
    /**
     * A Secret that a pass has named, and whose cluster it has not reached.
     *
     * @param address empty if its kubeconfig has none
     * @param stranger whether earlier passes have named it beside all clusters in the inventory
     */
    record Unreached(Access access, String address, boolean stranger, boolean connecting) {}

    /**
     * Another cluster of the primary.
     *
     * @param needsThis whether its children may come after some in the cluster at hand
     * @param children null if it cannot be reached
     */
    record Neighbour(
            String name, boolean needsThis, @Nullable Supplier<Fates> children) {}

    /** The children of a cluster that last, and those that may yet go or change. */
    record Fates(List<Existing> lasting, List<Existing> passing) {}

    private FleetRules() {}

    /**
     * Returns a Secret that may lead to a cluster, if there is one. The pass may then have declared children for that
     * cluster without knowing it, as it does when a Secret has been renamed, so nothing may be pruned there.
     *
     * @param address the one under which the cluster has been reached
     * @param named all Secrets that the pass has named
     */
    static Optional<Access> alias(
            ClusterEntry entry,
            String address,
            Set<Access> named,
            List<Unreached> unreached,
            Set<Access> ofOtherEntries) {
        boolean orphaned = !named.containsAll(entry.accesses());
        boolean unnamed = Collections.disjoint(named, entry.accesses());
        return unreached.stream()
                .filter(each -> entry.accesses().contains(each.access())
                        || (orphaned
                                && !ofOtherEntries.contains(each.access())
                                && (each.connecting()
                                        || each.address().equals(address)
                                        || (!each.stranger()
                                                && (unnamed || each.address().isEmpty())))))
                .map(Unreached::access)
                .findFirst();
    }

    /** Returns why a child has to stay for the sake of those in other clusters, or null. */
    static @Nullable Reason keep(Existing child, Ref primary, List<Neighbour> neighbours) {
        String mark = Needs.mark(child.key(), primary);
        int order = child.placement().order();
        for (Neighbour other : neighbours) {
            String place = ObjectKey.place(other.name());
            if (!other.needsThis() && !child.isOnce()) {
                continue;
            } else if (other.children() == null) {
                return Removal.Wait.OTHER_CLUSTER.of("what cannot be seen" + place);
            }
            Fates fates = other.children().get();
            for (Existing user : fates.passing()) {
                // Orders only ever rise from a need to its user, so no two children wait for each other.
                boolean after = user.placement().order() > order
                        && Needs.storedOn(user.state()).elsewhere().contains(mark);
                if (after
                        || (child.isOnce()
                                && user.stake().mayBeData()
                                && user.placement().order() >= order)) {
                    return Removal.Wait.OTHER_CLUSTER.of(user.key() + place);
                }
            }
        }
        return neighbours.stream()
                .filter(other -> child.isOnce())
                .flatMap(other -> dataOf(requireNonNull(other.children()).get())
                        .map(data -> Survivors.Rule.BESIDE_DATA.of(data.key() + ObjectKey.place(other.name()))))
                .findFirst()
                .orElse(null);
    }

    /** Returns the children whose data lasts. */
    static Stream<Existing> dataOf(Fates fates) {
        return Stream.concat(
                fates.lasting().stream().filter(each -> each.stake().mayBeData() || each.leavesClaims()),
                fates.passing().stream().filter(Existing::leavesClaims));
    }

    /** Returns the fates of the children of a primary that lives on. */
    static Fates whileAlive(List<Existing> children) {
        return new Fates(
                children.stream()
                        .filter(each ->
                                each.stake().mayBeData() || each.placement().retain())
                        .toList(),
                children.stream()
                        .filter(each ->
                                each.stake() != Stake.DATA && !each.placement().retain())
                        .toList());
    }

    static Fates atTeardown(List<Removal> removals) {
        Map<Boolean, List<Existing>> going = removals.stream()
                .collect(Collectors.partitioningBy(
                        Removal::goes, Collectors.mapping(Removal::child, Collectors.toList())));
        return new Fates(requireNonNull(going.get(false)), requireNonNull(going.get(true)));
    }

    /**
     * Returns the order below which the hub's children of a deleted primary wait for those in other clusters, since one
     * of them may be such a cluster, or its Secret. Those that come after a child there go first.
     */
    static int hubWaitsBelow(List<Existing> going) {
        return going.stream()
                .filter(child -> !Needs.storedOn(child.state()).elsewhere().isEmpty())
                .mapToInt(child -> child.placement().order())
                .min()
                .orElse(Integer.MAX_VALUE);
    }
}
