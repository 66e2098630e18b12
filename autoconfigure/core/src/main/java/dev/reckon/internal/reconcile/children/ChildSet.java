package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.ChildKinds;
import dev.reckon.internal.reconcile.inventory.EarlierClaims;
import dev.reckon.internal.reconcile.inventory.Inventory;
import dev.reckon.internal.reconcile.inventory.JobRuns;
import dev.reckon.internal.reconcile.inventory.KeptReplicas;
import dev.reckon.internal.reconcile.inventory.NewSecrets;
import dev.reckon.internal.reconcile.inventory.OnceChildren;
import dev.reckon.internal.reconcile.inventory.Reach;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.Notes;
import dev.reckon.internal.reconcile.removal.ChildTeardown;
import dev.reckon.internal.reconcile.removal.ConsentRules;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.removal.OtherClusters;
import dev.reckon.internal.reconcile.removal.PassFacts;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.roll.Rolls;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.ChildState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The children of one pass in one cluster, from their gathering before the reconciler runs to their pruning or
 * teardown. What the reconciler does with them in between is up to its {@link Declarations}.
 */
public final class ChildSet {

    // For a pass that only has to follow this one, since no event will cause it.
    public static final Duration AT_ONCE = Duration.ofMillis(1);

    private final Site site;
    private final Owner owner;
    private final Caller caller;

    private final Ownership ownership;
    private final ChildMarks marks;
    private final ApplyMemo memo;
    private final ChildFinder finder;
    private final Inventory inventory;
    private final NewSecrets newSecrets;
    private final Ties ties;
    private final ChildTeardown teardown;
    private final ChildExecutor executor;
    private final Recovery recovery;
    private final Leftovers leftovers;
    private final Reach reach;
    private final ChildReporter reporter;
    private final Declarations declarations;

    private final Map<ObjectKey, DeclaredChild<?>> declared = new LinkedHashMap<>();

    private boolean complete;

    public ChildSet(Site site, Owner owner, Caller caller, ChildMemo previous, boolean resync) {
        ReconcilerFeeds feeds = site.reads().feeds();
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        OperatorSpec spec = feeds.spec();
        this.ownership = site.ownership();
        this.marks = new ChildMarks(ownership, feeds.shard());
        this.memo = new ApplyMemo(
                site.cluster().clocks(), previous, resync, caller.guard().insists());
        this.finder = new ChildFinder(site.cluster().caches(), site.reads(), ownership);
        Notes record = site.notes();

        this.newSecrets = new NewSecrets(declared::containsKey, previous.furtherSecrets());
        OnceChildren once = new OnceChildren(record, ownership, spec, newSecrets);
        this.inventory = new Inventory(
                once,
                new JobRuns(site, previous.unstarted()),
                new ChildKinds(site),
                new KeptReplicas(record),
                new EarlierClaims(site, once));

        this.reach = new Reach(site);
        this.ties = new Ties(ownership, owner.finalizer(), finder, inventory, reach, spec);
        this.executor = new ChildExecutor(
                site,
                owner,
                caller,
                marks,
                new ChildFacts(site, owner.writer(), finder, memo),
                new FieldApplier(site, marks, memo, inventory),
                inventory,
                ties);
        this.recovery = new Recovery(site, owner.writer(), finder, executor, inventory.once(), previous.searches());
        this.leftovers = new Leftovers(
                spec, site.cluster().clocks(), finder, executor, inventory, caller.announcer(), previous.leftovers());
        this.reporter = new ChildReporter(site, caller.redactor());
        this.teardown = new ChildTeardown(ownership, finder, executor, inventory, caller.announcer(), reporter);
        ChildPlaces places = new ChildPlaces(site, caller.guard(), inventory.kinds(), () -> recover(List.of()));
        this.declarations = new Declarations(
                site, owner, caller, places, marks, ties, reach, recovery, executor, declared, leftovers::created);
    }

    public Declarations declarations() {
        return declarations;
    }

    public ChildPlaces places() {
        return declarations.places;
    }

    /** Brings children back into sight before the reconciler counts them. */
    public void gather(List<Change> vanished) {
        reach.recall();
        inventory.kinds().watch();
        recover(vanished.stream()
                .filter(each -> each.cluster().equals(site.name()))
                .map(Change::latest)
                .toList());
        inventory.kinds().dropDisowned();
    }

    /** Puts what must outlive the primary out of the garbage collector's reach. It needs nothing of the reconciler. */
    public void secure() {
        if (!ownership.owner().isDeleting()) {
            site.link().attempt(() -> executor.carryOut(ties::review));
        }
    }

    /** As {@link #gather}, for a pass that does not call the reconciler, and changes only marks. */
    public void secureOnly() {
        if (!ownership.owner().isDeleting()) {
            inventory.kinds().watch();
            recovery.migrate();
            secure();
            finder.all(child -> child.kind().equals(KindId.JOB)).forEach(inventory.jobs()::noteCompleted);
        }
    }

    /** Returns what the next pass should know. */
    public ChildMemo memo() {
        if (complete) {
            memo.keepOnly(declared.keySet());
        }
        return memo.toMemo(
                recovery.searches(), leftovers.memo(), inventory.jobs().unstarted(), newSecrets.cleared());
    }

    public List<StoredObject> owned(Class<?> type) {
        KindId kind = KindId.of(type);
        places().requireWatched(type, kind);
        List<StoredObject> owned = finder.of(kind);
        // A clean-up creates nothing in their place, and must see its children even if the note of their namespaces is
        // lost.
        owned.removeIf(child -> !ownership.owner().isDeleting() && !reach.counts(child));
        return owned;
    }

    /** Returns what keeps the primary from being ready, or null. Call it once the reconciler has returned. */
    public @Nullable NotReadyReason notReadyReason() {
        return reporter.notReadyReason(declared.values());
    }

    /** Returns why the server did not take a child, if it did not. It never asks the server. */
    public @Nullable NotReadyReason refusal() {
        return reporter.notReadyReason(declared.values().stream()
                .filter(child -> child.lastStatus().status() == ChildState.FAILED && child.isRefused())
                .toList());
    }

    /** Returns why a declared child does not exist and will not come, if there is one. */
    public @Nullable NotReadyReason failureToCreate() {
        return reporter.notReadyReason(declared.values().stream()
                .filter(child -> child.state() == null && child.isFailed())
                .toList());
    }

    /** Takes in that the reconciler itself deletes an object. */
    public void deleted(KindId kind, Ref ref) {
        inventory.forget(kind, ref);
    }

    public boolean isChild(StoredObject object) {
        return ownership.isOurs(object);
    }

    /**
     * Lets the rolls take their steps, and deletes the undeclared children that the rules let go. Call it once the
     * reconciler has returned.
     */
    public Leftovers.Result prune(PassFacts pass, OtherClusters others) {
        complete = true;
        recovery.retie(declared::containsKey);
        Rolls rolls = declarations.rolls;
        Leftovers.Result result = leftovers.prune(
                pass,
                declared,
                rolls,
                others,
                ownership.isRemote() ? List.of() : caller.outside().claims().leftOut());
        rolls.afterPruning();
        return result.and(rolls.obstacle(), rolls.lookAgain())
                .and(null, declarations.lookAgain())
                .and(null, inventory.kinds().hasReleasedAWatch() || newSecrets.needAnotherPass() ? AT_ONCE : null);
    }

    /** Returns the children that exist. */
    public List<Existing> existing() {
        return finder.existing();
    }

    /** Returns whether the pruning has kept a child for the sake of one in another cluster. */
    public boolean waitsForAnotherCluster() {
        return leftovers.first(Removal.Wait.OTHER_CLUSTER) != null;
    }

    /** Returns whether the pruning has got rid of a child. */
    public boolean hasDeleted() {
        return leftovers.hasDeleted();
    }

    /** Returns whether the primary's StatefulSets have made claims here that outlast them. */
    public boolean hasLeftClaims() {
        return !inventory.once().claimsIn().isEmpty();
    }

    /**
     * Returns the names of the other clusters that have a need of a declared child. The primary's own has an empty one.
     */
    public Set<String> neededClusters() {
        return declared.values().stream()
                .flatMap(child -> child.declaration.needs().stream())
                .map(DeclaredChild::cluster)
                .filter(name -> !name.equals(site.name()))
                .collect(Collectors.toSet());
    }

    /**
     * Marks the children in another cluster that outlive the primary, so that one of the same name can take them back.
     */
    public void leave() {
        Attempts.untilDone("the children of " + ownership.owner(), lost -> {
            (lost == null ? finder.all() : finder.listLive(namespace -> true)).forEach(executor::leave);
            return true;
        });
    }

    /** Returns the message of a primary that waits for a deleted child to go, if it does. */
    public @Nullable String lingering() {
        // A primary that wants no children is ready once they are gone.
        return !declared.isEmpty() ? null : reporter.awaiting(leftovers.first(Removal.Wait.GOING));
    }

    /** Returns whether a teardown would take a child that cannot be made again, and that the pass has not declared. */
    public boolean mayLoseUndeclared() {
        return !ConsentRules.inDoubt(teardown.foresee(false), declaredStates().keySet())
                .isEmpty();
    }

    /** Returns whether any child that exists would be mishandled without the finalizer. */
    public boolean needFinalizer() {
        return ties.needFinalizer();
    }

    /** Returns the condition that names the leftovers, or nothing if the pass ended too early to know. */
    public Optional<WantedCondition> condition() {
        return leftovers.condition();
    }

    /** Lists the children from the server, once for each deletion, and returns their teardown. */
    public ChildTeardown beginTeardown() {
        recovery.beforeTeardown();
        return teardown;
    }

    /** Returns the teardown, for which nothing that a clean-up has declared counts as wanted any more. */
    public ChildTeardown undeclareAll() {
        declared.clear();
        complete = true;
        return teardown;
    }

    /**
     * Stores what the declarations of a replay have withdrawn, since its own writes went nowhere.
     *
     * @param doubtful whether it has ended early, and might have gone on to withdraw more
     * @return the names of the data that is kept in doubt
     */
    List<String> storeWithdrawnConsent(Family.Writers writers, boolean doubtful) {
        Map<ObjectKey, StoredObject> copies = declaredStates();
        List<ObjectKey> inDoubt = ConsentRules.inDoubtAfterReplay(teardown.foresee(false), copies, doubtful);
        Map<ObjectKey, Placement> placements = new HashMap<>();
        copies.forEach((key, copy) -> placements.put(key, Placement.storedOn(copy)));
        ObjectWriter writer = writers.create(site.cluster(), site.name(), List.of());
        for (Removal each : ConsentRules.withdrawals(existing(), placements, inDoubt)) {
            StoredObject child = each.child().state();
            writer.patch(child, marks.mend(child, ((Decision.Mend) each.decision()).placement(), null), false);
        }
        return inDoubt.stream().map(key -> key + ObjectKey.place(site.name())).toList();
    }

    /** Returns the children that are declared so far, and those that exist. It never waits. */
    public Stream<ObjectKey> known() {
        return Stream.concat(declared.keySet().stream(), finder.seen().stream());
    }

    public ChildReport.All report() {
        Map<ObjectKey, Reason> reasons = new HashMap<>();
        (ownership.owner().isDeleting() ? teardown.left() : leftovers.left())
                .forEach((child, reason) -> reasons.put(child.key(), reason));
        List<StoredObject> undeclared = new ArrayList<>();
        if (complete) {
            site.link().attempt(() -> undeclared.addAll(finder.all(child -> !declared.containsKey(child.key()))));
        }
        return reporter.report(
                declared.values(), undeclared, reasons, owner.writer().current().isDeleting(), complete);
    }

    public boolean hasRolls() {
        return !declarations.rolls.isEmpty();
    }

    /** Leaves out a child whose writes have failed. */
    private Map<ObjectKey, StoredObject> declaredStates() {
        Map<ObjectKey, StoredObject> states = new HashMap<>();
        declared.forEach((key, child) -> Optional.ofNullable(child.state()).ifPresent(state -> states.put(key, state)));
        return states;
    }

    private void recover(List<StoredObject> vanished) {
        recovery.beforePass(vanished, memo.isResync())
                .forEach(child -> ties.expect(
                        child.kind(),
                        child.ref(),
                        Placement.storedOn(child).detachedIf(Stake.holdsData(child.kind()))));
        secure();
    }
}
