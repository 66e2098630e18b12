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
import dev.reckon.internal.reconcile.inventory.DetachedKinds;
import dev.reckon.internal.reconcile.inventory.Inventory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    private DetachedKinds.Unwatched unwatched = new DetachedKinds.Unwatched(List.of(), null);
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
        return !children().isEmpty();
    }

    public boolean anyMayBeData() {
        return children().stream().anyMatch(child -> child.stake().mayBeData());
    }

    /**
     * Deletes what it can without waiting, and returns null once nothing more is to go.
     *
     * @param withKind whether the primary's CRD is being deleted
     */
    public @Nullable Wait run(boolean withKind) {
        left = executor.carryOut(() -> {
            List<Existing> children = children();
            inventory.once().survey(children);
            // What cannot be seen may be data, or may use the others.
            return unwatched.obstacle() != null || areOrphaned()
                    ? List.of()
                    : TeardownRules.decide(
                            ownership.owner().key(),
                            withKind,
                            children,
                            inventory.once().claimsIn());
        });
        String obstacle = unwatched.obstacle() != null
                ? unwatched.obstacle()
                : reporter.awaiting(left.keySet().stream()
                        .filter(child -> requireNonNull(left.get(child)).is(Removal.Wait.GOING))
                        .findFirst()
                        .orElse(null));
        if (obstacle == null) {
            announcer.left(left);
            return null;
        }
        return new Wait(
                obstacle, unwatched.obstacle() != null || !unwatched.children().isEmpty());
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

    private List<Existing> children() {
        unwatched = inventory.kinds().search();
        return Stream.concat(finder.all().stream(), unwatched.children().stream())
                .map(Existing::new)
                .toList();
    }
}
