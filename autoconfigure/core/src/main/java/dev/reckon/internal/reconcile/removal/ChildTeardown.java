package dev.reckon.internal.reconcile.removal;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.ChildExecutor;
import dev.reckon.internal.reconcile.children.ChildFinder;
import dev.reckon.internal.reconcile.children.ChildReporter;
import dev.reckon.internal.reconcile.inventory.Inventory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Deletes the children of a primary that is being deleted, as far as {@link TeardownRules} let them go. */
public final class ChildTeardown {
    /**
     * What a teardown waits for.
     *
     * @param polls whether no watch tells when that ends
     */
    public record Wait(String message, boolean polls) {}

    private final Ownership ownership;
    private final ChildFinder finder;
    private final ChildExecutor executor;
    private final Inventory inventory;
    private final Announcer announcer;
    private final ChildReporter reporter;
    private Map<StoredObject, Reason> left = Map.of();

    public ChildTeardown(
            Ownership ownership,
            ChildFinder finder,
            ChildExecutor executor,
            Inventory inventory,
            Announcer announcer,
            ChildReporter reporter) {
        this.ownership = ownership;
        this.finder = finder;
        this.executor = executor;
        this.inventory = inventory;
        this.announcer = announcer;
        this.reporter = reporter;
    }

    /** Returns whether a child shows that the garbage collector has carried out {@code --cascade=orphan}. */
    public boolean areOrphaned() {
        return finder.all().stream().anyMatch(ownership::isStripped);
    }

    public boolean anyExists() {
        return inventory.kinds().obstacle() != null || !finder.all().isEmpty();
    }

    public boolean anyMayBeData() {
        return inventory.kinds().obstacle() != null
                || finder.existing().stream().anyMatch(child -> child.stake().mayBeData() || child.isCredential());
    }

    /** Returns whether a child may go that could not be made again. */
    public boolean mayLoseAny() {
        return inventory.kinds().obstacle() != null
                || !ConsentRules.inDoubt(foresee(false), Set.of()).isEmpty();
    }

    /** Returns what would become of each child, were there none in other clusters. */
    public List<Removal> foresee(boolean withKind) {
        return decide(withKind, OtherClusters.NONE);
    }

    /**
     * Deletes what it can without waiting, and returns null once nothing more is to go.
     *
     * @param withKind whether the primary's CRD is being deleted
     */
    public @Nullable Wait run(boolean withKind, OtherClusters others) {
        // What cannot be seen may be data, or may use the others.
        String obstacle = inventory.kinds().obstacle();
        if (obstacle != null) {
            return new Wait(obstacle, true);
        }
        left = executor.carryOut(() -> areOrphaned() ? List.of() : decide(withKind, others));
        String going = reporter.awaiting(first(Removal.Wait.GOING));
        StoredObject needed = first(Removal.Wait.OTHER_CLUSTER);
        if (going != null) {
            return new Wait(going, false);
        } else if (needed != null) {
            return new Wait(
                    "Waiting to delete " + announcer.nameOf(needed) + ", because " + left.get(needed) + ".", true);
        }
        if (!inventory.once().claimsIn().isEmpty()) {
            // The record that knows of those claims is about to go.
            finder.existing().stream()
                    .filter(child -> inventory.once().has(child.state()))
                    .forEach(child -> executor.leave(child.state()));
        }
        announcer.left(left);
        return null;
    }

    /** Returns the message of a primary whose deletion a child holds, once the garbage collector has taken over. */
    public @Nullable String lingering() {
        return reporter.awaiting(finder.all().stream()
                .filter(child -> child.isDeleting() && !child.finalizers().isEmpty())
                .findFirst()
                .orElse(null));
    }

    /** Returns the children that are still there, each with why. */
    public Map<StoredObject, Reason> left() {
        return left;
    }

    private List<Removal> decide(boolean withKind, OtherClusters others) {
        List<Existing> children = finder.existing();
        inventory.once().survey(children);
        return TeardownRules.decide(
                ownership.owner().key(), withKind, children, inventory.once().claimsIn(), others);
    }

    private @Nullable StoredObject first(Reason.Code code) {
        return left.keySet().stream()
                .filter(child -> requireNonNull(left.get(child)).is(code))
                .findFirst()
                .orElse(null);
    }
}
