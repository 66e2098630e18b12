package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.decide.ChildMarks;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.ChildView;
import io.kubernetes.client.common.KubernetesObject;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The children of one pass: those that it declares, and those that exist. */
public final class ChildSet {

    private final OperatorSpec spec;
    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final PrimaryWriter primary;
    private final PassGuard guard;
    private final Ownership ownership;
    private final ChildContext context;
    private final ApplyMemo memo;
    private final ChildFinder finder;
    private final ChildApplier applier;
    private final ChildRemover remover;
    private final ChildMarks marks;
    private final Reclaimer reclaimer;
    private final JobRuns jobs;
    private final Reach reach;
    private final ChildReporter reporter;
    private final Set<ObjectKey> lookedAt = new HashSet<>();
    private final Map<ObjectKey, DeclaredChild<?>> declared = new LinkedHashMap<>();
    private boolean finalizerNeeded;
    private boolean complete;

    public ChildSet(PassScope scope, ChildMemo previous, boolean resync) {
        this.reads = scope.reads();
        this.spec = reads.feeds().spec();
        this.cluster = scope.cluster();
        this.primary = scope.primary();
        this.guard = scope.guard();
        this.ownership = new Ownership(spec, primary.current());
        this.marks = new ChildMarks(ownership, reads.feeds().shard());
        this.context =
                new ChildContext(cluster.discovery(), reads, marks, scope.redactor(), scope.lent(), scope.onThrow());
        this.memo = new ApplyMemo(cluster.clocks(), previous, resync);
        this.finder = new ChildFinder(cluster, reads, scope.writer(), primary, ownership, marks, previous.searches());
        this.reclaimer = new Reclaimer(reads, scope.writer(), primary, ownership, finder);
        this.remover = new ChildRemover(
                cluster.caches(), scope.writer(), primary, ownership, scope.events(), scope.redactor());
        this.jobs = new JobRuns(primary, reads.feeds(), ownership, cluster.clocks());
        this.reach = new Reach(scope);
        this.reporter = new ChildReporter(scope.redactor());
        this.applier = new ChildApplier(
                cluster.caches(),
                reads,
                primary,
                ownership,
                finder,
                new NeedsTracker(ownership, finder, declared.keySet()),
                new NameClash(
                        reads,
                        primary,
                        ownership,
                        memo,
                        reclaimer,
                        new Adoption(cluster, reads, ownership, scope.reconcilers()),
                        remover),
                new ChildWriter(spec, cluster.discovery(), scope.writer(), ownership, marks, memo, remover),
                jobs);
    }

    public Children declarer() {
        return new ChildDeclarer(this, List.of(), Set.of(), "");
    }

    /**
     * Brings children back into sight before the reconciler counts them.
     *
     * @param unwatched whether they may have lost their labels while no watch was running
     */
    public void gather(List<StoredObject> vanished, boolean unwatched) {
        reach.recall();
        if (unwatched) {
            finder.suspectUnlabelled();
        }
        finder.gather(vanished, memo.isResync());
        reclaimer.takeFromFormerNames();
        reclaimer.takeRestored().forEach(child -> markPrimaryFor(child.ref(), Placement.storedOn(child)));
    }

    /** Returns what the next pass should know. */
    public ChildMemo memo() {
        if (complete) {
            memo.keepOnly(declared.keySet());
        }
        return memo.toMemo(finder.searches());
    }

    public List<StoredObject> owned(Class<?> type) {
        return finder.of(spec.owned(type, KindId.of(type)));
    }

    /** Returns an object that is about to be created, marked as a child. */
    public JsonObject enrol(KindId kind, Ref ref, JsonObject body) {
        // A reconciler creates after counting its children. If one was out of sight then, this would be one too many.
        for (StoredObject child = guard.pollVanished(); child != null; child = guard.pollVanished()) {
            if (!cluster.caches().isBuried(child) && finder.recover(child)) {
                throw new Superseded(child + " lost its label during the pass.");
            }
        }
        reads.requireServed(kind);
        // The count passed over the namespaces that are forbidden, so this throws for those.
        reads.child(kind, ref);
        finder.rehome();
        finder.searchUnlabelled(kind, ref.namespace());
        marks.mark(body, ref, Placement.CREATED);
        markPrimaryFor(ref, Placement.CREATED);
        return marks.completed(body, ref, Placement.CREATED, Needs.NONE, null);
    }

    public Ref locate(Class<?> type, KindId kind, Ref given) {
        guard.checkCurrent();
        spec.owned(type, kind);
        String home = primary.current().ref().namespace();
        Ref ref = cluster.locate(kind, given, home);
        if (spec.confineChildren()
                && !ref.namespace().isEmpty()
                && !ref.namespace().equals(home)) {
            throw new TerminalException("The child " + kind.describe(ref) + " must be in the namespace " + home
                    + ". Remove the namespace from its template.");
        } else if (!requireNonNull(reads.feeds().owned().get(kind)).covers(ref)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref)
                            + " is outside the operator's scope. Add its namespace to reckon.namespaces, or label it for reckon.namespace-selector.");
        }
        return ref;
    }

    /** Returns what keeps the primary from being ready, or null. Call it once the reconciler has returned. */
    public @Nullable NotReadyReason notReadyReason() {
        complete = true;
        return reporter.notReadyReason(declared.values());
    }

    /** Returns why the server did not take a child, if it did not. It never asks the server. */
    public @Nullable NotReadyReason refusal() {
        return reporter.notReadyReason(declared.values().stream()
                .filter(child -> child.lastStatus().status() == ChildView.Status.FAILED && child.isRefused())
                .toList());
    }

    /** Notes that the reconciler has read an object, which may be a child. */
    public void lookedAt(KindId kind, Ref ref) {
        if (reads.feeds().owned().containsKey(kind)) {
            lookedAt.add(ObjectKey.of(kind, ref));
        }
    }

    /** Notes that the reconciler has deleted an object itself. */
    public void deleted(KindId kind, Ref ref) {
        if (kind.equals(KindId.JOB)) {
            jobs.forget(ref);
        }
    }

    /** Returns whether there are undeclared children that only a doubt would keep. */
    public boolean hasChildrenAtStake() {
        return jobs.hasRunsAtStake()
                || prunable().stream()
                        .anyMatch(child -> !child.isDeleting()
                                && !Placement.storedOn(child).alwaysPrune());
    }

    /** Prunes nothing, and notes why. */
    public void keepAll(String why) {
        complete = true;
        prunable().forEach(child -> reporter.kept(Map.of(child.key(), why)));
    }

    /**
     * Deletes the undeclared children that nothing speaks for.
     *
     * @param doubt why the pass may have left out any child; null if the caller knows no reason
     * @return what it waits for, or null if nothing
     */
    public @Nullable String prune(@Nullable String doubt) {
        String why = doubt != null
                ? doubt
                : declared.values().stream()
                        .filter(child -> (child.wasLookedAt() || lookedAt.contains(child.key)) && !child.isSettled())
                        .map(child ->
                                "the pass looked at " + child + ", which is not ready, and may have returned early")
                        .findFirst()
                        .orElse(null);
        if (why == null) {
            jobs.keepOnly(declared.keySet());
        }
        List<StoredObject> surplus = prunable();
        if (surplus.isEmpty()) {
            return null;
        }
        Map<ObjectKey, String> kept =
                new PruneRules(declared.values(), ownership.owner().ref()).kept(surplus, why);
        reporter.kept(kept);
        surplus.removeIf(child -> kept.containsKey(child.key()));
        StoredObject lingering = remover.prune(surplus);
        return declared.isEmpty() ? reporter.awaiting(lingering) : null;
    }

    /** Returns whether any child, declared or left, would be mishandled without the finalizer. */
    public boolean needsFinalizer() {
        return finalizerNeeded
                || undeclared().stream()
                        .anyMatch(child -> ownership.needsFinalizer(child.ref(), Placement.storedOn(child)));
    }

    /**
     * Starts the teardown, and returns whether it has no child to delete.
     *
     * @param orphaning whether the primary has been seen with the {@code orphan} finalizer
     */
    public boolean hasNothingToTearDown(boolean orphaning) {
        finder.listForTeardown();
        declared.clear();
        complete = true;
        return orphaning || finder.all().stream().anyMatch(ownership::isStripped) || doomed().isEmpty();
    }

    /** Deletes the children of a primary that is being deleted. Returns what it waits for, or null if they are gone. */
    public @Nullable String tearDown() {
        return reporter.awaiting(remover.tearDown(doomed()));
    }

    /** Returns the children that are declared so far, and those that exist. It never waits. */
    public Stream<ObjectKey> known() {
        return Stream.concat(declared.keySet().stream(), finder.seen().stream());
    }

    public ChildReport.All report() {
        return reporter.report(
                declared.values(),
                complete ? undeclared() : List.of(),
                primary.current().isDeleting(),
                complete);
    }

    void lendTo(KubernetesObject child) {
        context.lent().lendTo(child);
    }

    boolean contains(DeclaredChild<?> child) {
        return child.equals(declared.get(child.key));
    }

    <T extends KubernetesObject> Child<T> declare(Declaration<T> declaration) {
        DeclaredChild<T> child = new DeclaredChild<>(
                context,
                declaration,
                declared.get(
                        new ObjectKey("", "Namespace", "", declaration.ref().namespace())));
        if (declaration.ref().name().isEmpty()) {
            throw new TerminalException("A declared " + declaration.kind().name()
                    + " has no name. Give it one, or use create for a generated name.");
        } else if (declared.putIfAbsent(child.key, child) != null) {
            throw new TerminalException(
                    child.key + " is declared twice in one pass. Declare it once, with all its fields.");
        }
        markPrimaryFor(declaration.ref(), child.placement);
        applier.reconcile(child);
        return child;
    }

    private void markPrimaryFor(Ref ref, Placement placement) {
        reach.extendTo(ref);
        if (!finalizerNeeded && ownership.needsFinalizer(ref, placement)) {
            primary.finalizer(true);
            finalizerNeeded = true;
        }
    }

    private List<StoredObject> undeclared() {
        return finder.all(child -> !declared.containsKey(child.key()));
    }

    private List<StoredObject> prunable() {
        return finder.all(child ->
                !declared.containsKey(child.key()) && Placement.storedOn(child).mayPrune());
    }

    private List<StoredObject> doomed() {
        return finder.all(child -> !Placement.storedOn(child).retain());
    }
}
