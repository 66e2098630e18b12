package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.ClusterException;
import dev.reckon.Credential;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Names;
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
import dev.reckon.internal.reconcile.outside.DeclaredCredential;
import dev.reckon.internal.reconcile.outside.Withheld;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.Notes;
import dev.reckon.internal.reconcile.removal.ChildTeardown;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.removal.OtherClusters;
import dev.reckon.internal.reconcile.removal.PassFacts;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.roll.DeclaredRoll;
import dev.reckon.internal.reconcile.roll.RollMembers;
import dev.reckon.internal.reconcile.roll.Rolls;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.ChildState;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The children of one pass in one cluster, as the rest of the pass sees them: those that it declares, and those that
 * exist.
 */
public final class ChildSet {
    private static final KindId CLAIM = KindId.of(V1PersistentVolumeClaim.class);
    private static final Decision CLUSTER_AWAY = new Decision.Hold(Why.CLUSTER_AWAY.of());
    // For a pass that only has to follow this one, since no event will cause it.
    public static final Duration AT_ONCE = Duration.ofMillis(1);

    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final OperatorSpec spec;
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
    private final Rolls rolls;
    private final TemplateClaims claims;

    private final Map<ObjectKey, DeclaredChild<?>> declared = new LinkedHashMap<>();

    private final Map<KindId, ApiFailure> unwatchable = new HashMap<>(0);
    private boolean repeats;
    private boolean complete;
    private Instant lookAgainAt = Instant.MAX;

    public ChildSet(Site site, Owner owner, Caller caller, ChildMemo previous, boolean resync) {
        ReconcilerFeeds feeds = site.reads().feeds();
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.spec = feeds.spec();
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
        this.rolls = new Rolls(record);
        this.claims = new TemplateClaims(site.cluster(), site.reads(), site.writer(), record);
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
        this.leftovers = new Leftovers(spec, finder, executor, inventory, caller.announcer(), previous.leftovers());
        this.reporter = new ChildReporter(site, caller.redactor());
        this.teardown = new ChildTeardown(ownership, finder, executor, inventory, caller.announcer(), reporter);
    }

    public Children declarer() {
        return new ChildDeclarer(this, List.of(), Set.of(), "", Mode.ALWAYS);
    }

    /** Lets a child be declared again in the same way, as it is if two Secrets lead to this cluster. */
    public void allowRepeats() {
        repeats = true;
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
        requireWatched(type, kind);
        List<StoredObject> owned = finder.of(kind);
        // A clean-up creates nothing in their place, and must see its children even if the note of their namespaces is
        // lost.
        owned.removeIf(child -> !ownership.owner().isDeleting() && !reach.counts(child));
        return owned;
    }

    /** Returns an object that is about to be created, marked as a child. */
    public JsonObject enrol(KindId kind, Ref ref, JsonObject body) {
        recovery.beforeCreate(kind, ref, () -> caller.guard().pollVanished(site.name()));
        Placement placement = ties.place(
                kind, Placement.CREATED.over(null, ownership.owner()).of(body), false, namespaceOf(ref) != null);
        reach.vouchFor(ref, !ownership.wantsReference(ref, placement));
        marks.mark(body, ref, placement);
        ties.beforeWrite(kind, ref, placement, body);
        return marks.completed(body, ref, placement, Needs.NONE, null);
    }

    /**
     * Returns where a child belongs. One of a kind that cannot be watched is not made, but it still stands for the
     * child of its name in another version.
     */
    public Ref locate(Class<?> type, KindId kind, Ref given) {
        String home = site.link().namespace();
        if (obstacleTo(type, kind) != null) {
            return site.reads().searchable().stream()
                    .filter(other -> other.is(kind.group(), kind.name()))
                    .findFirst()
                    .map(other -> site.cluster().locate(other, given, home))
                    .orElse(given);
        }
        Ref ref = site.cluster().locate(kind, given, home);
        if (spec.confineChildren()
                && !ownership.isRemote()
                && !ref.namespace().isEmpty()
                && !ref.namespace().equals(home)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref) + " must be in the namespace " + home
                            + ". Remove the namespace from its template. If the reconciler itself chooses that namespace, set confineChildren = false in its @Operator.");
        } else if (!requireNonNull(site.reads().childFeed(kind)).covers(ref)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref)
                            + " is outside the operator's scope. Add its namespace to reckon.namespaces, or label it for reckon.namespace-selector.");
        }
        return ref;
    }

    /** As {@link #locate}, for a declared child. One that no namespace can hold is refused later, and alone. */
    Ref place(Class<?> type, KindId kind, Ref given) {
        return Names.flawOfNamespace(given.namespace()) != null
                        && obstacleTo(type, kind) == null
                        && site.cluster().discovery().isNamespaced(kind)
                ? given
                : locate(type, kind, given);
    }

    /** Throws unless the children of a kind can be counted. */
    public void requireWatched(Class<?> type, KindId kind) {
        Decision obstacle = obstacleTo(type, kind);
        if (obstacle != null) {
            throw unwatchable.containsKey(kind)
                    ? unwatchable.get(kind)
                    : new ClusterException(
                            503,
                            "Cannot list " + kind.name() + ObjectKey.place(site.name())
                                    + ", which cannot be used now.");
        }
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
        Leftovers.Result result = leftovers.prune(
                pass,
                declared,
                rolls,
                others,
                ownership.isRemote() ? List.of() : caller.outside().claims().leftOut());
        rolls.afterPruning();
        Duration expiry = lookAgainAt.equals(Instant.MAX)
                ? null
                : Collections.max(List.of(
                        AT_ONCE, Duration.between(site.cluster().clocks().now(), lookAgainAt)));
        // No watch tells when a budget allows an eviction again.
        Duration eviction = declared.values().stream().anyMatch(child -> child.is(Why.EVICTION_REFUSED::equals))
                ? Leftovers.EVICTION_RETRY
                : null;
        return result.and(rolls.obstacle(), rolls.lookAgain())
                .and(null, expiry)
                .and(null, eviction)
                .and(null, inventory.kinds().hasReleasedAWatch() || newSecrets.needAnotherPass() ? AT_ONCE : null);
    }

    /** Returns the children that exist. */
    public List<Existing> existing() {
        return finder.all().stream().map(Existing::new).toList();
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

    /** Stores what the declarations of a replay have withdrawn, since its own writes went nowhere. */
    void storeWithdrawnConsent(Family.Writers writers) {
        for (DeclaredChild<?> child : declared.values()) {
            StoredObject copy = child.state();
            StoredObject stored = copy == null ? null : site.reads().child(child.kind, child.ref);
            if (stored != null
                    && stored.uid().equals(copy.uid())
                    && Placement.storedOn(stored).allowsMoreThan(Placement.storedOn(copy))) {
                writers.create(site.cluster(), site.name(), List.of())
                        .patch(stored, marks.mend(stored, Placement.storedOn(copy), null), false);
            }
        }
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

    void lendTo(KubernetesObject child) {
        caller.lent().lendTo(child);
    }

    JsonObject build(Declaration<?> declaration) {
        boolean once = declaration.mode() == Mode.ONCE;
        if (once && caller.outside().isSkipped()) {
            return Edits.body(declaration.kind(), declaration.ref(), new V1ConfigMap());
        }
        try {
            return declaration.build(caller.lent(), site.cluster().discovery().hasStatus(declaration.kind()));
        } catch (RuntimeException e) {
            throw once && declaration.kind().equals(KindId.SECRET) ? Withheld.from(e) : e;
        }
    }

    void leftOutHook(String hook) {
        // The text is the chart's, and there must be no end of different warnings.
        String sort = hook.matches("(pre|post)-(delete|upgrade|rollback)|test(-success|-failure)?") ? hook : "unknown";
        site.cluster()
                .health()
                .warnOnce(
                        "The reconciler " + spec.name() + " leaves out the objects that are Helm's " + sort
                                + " hooks. Only those for an installation are applied. Use a CleanUp for what has to precede a deletion.");
    }

    boolean isOfThisPass(DeclaredChild<?> child) {
        return child.isOf(caller);
    }

    /** Notes the kinds of many objects in one step, which would otherwise take one each. */
    void expect(Collection<? extends KubernetesObject> objects) {
        for (KubernetesObject object : objects) {
            KindId kind = KindId.of(object);
            if (!site.reads().feeds().owned().containsKey(kind)
                    && site.reads().feeds().mayOwn(kind)
                    && obstacleTo(object.getClass(), kind) == null) {
                inventory.kinds().add(kind);
            }
        }
        site.link().attempt(inventory.kinds()::store);
    }

    public boolean hasRolls() {
        return !rolls.isEmpty();
    }

    DeclaredRoll roll(String group) {
        return rolls.add(
                group,
                new DeclaredRoll(
                        group, new RollMembers(group, this, executor, site), site, owner.restarts(), caller, executor));
    }

    Credential credential(Declaration<V1Secret> declaration) {
        return new DeclaredCredential(declaration, this, site, owner.writer(), caller);
    }

    /** Returns whether a child is declared, and is missing or has lost its content. */
    public boolean isLacking(ObjectKey key) {
        DeclaredChild<?> child = declared.get(key);
        return child != null && (child.state() == null || child.is(Why.ONCE_EMPTIED::equals));
    }

    public boolean isDeclared(ObjectKey child) {
        return declared.containsKey(child);
    }

    /** Asks for a pass at a time, or before it. */
    public void lookAgainAt(Instant time) {
        lookAgainAt = time.isBefore(lookAgainAt) ? time : lookAgainAt;
    }

    @SuppressWarnings("unchecked") // A repeat has the same class.
    <T extends KubernetesObject> Child<T> declare(Declaration<T> declaration) {
        DeclaredChild<?> earlier = repeats ? declared.get(ObjectKey.of(declaration.kind(), declaration.ref())) : null;
        if (earlier != null && declaration.repeats(earlier.declaration)) {
            return (Child<T>) earlier;
        }
        DeclaredChild<T> child = enlist(declaration);
        settle(child, () -> build(declaration), Map.of());
        return child;
    }

    /** Counts a child as declared, and writes nothing to it yet. */
    public <T extends KubernetesObject> DeclaredChild<T> enlist(Declaration<T> declaration) {

        Discovery discovery = site.cluster().discovery();
        DeclaredChild<?> namespace = namespaceOf(declaration.ref());
        DeclaredChild<T> child = new DeclaredChild<>(
                declaration,
                ties.place(
                        declaration.kind(),
                        declaration.placement(),
                        declaration.mode() == Mode.ONCE,
                        namespace != null),
                namespace,
                new ReadinessProbe(discovery, site.reads()),
                caller);
        if (child.ref.name().isEmpty()) {
            throw new TerminalException("A declared " + child.kind.name()
                    + " has no name. Give it one, or use create for a generated name.");
        } else if (declared.putIfAbsent(child.key, child) != null) {
            throw new TerminalException(
                    child.key + " is declared twice in one pass. Declare it once, with all its fields.");
        }
        Decision obstacle = obstacleTo(declaration.type(), child.kind);
        String flaw = child.ref.namespace().equals(site.link().namespace())
                ? null
                : Names.flawOfNamespace(child.ref.namespace());
        Why why = flaw != null ? Why.NO_NAMESPACE : Why.REFUSED;
        flaw = flaw != null ? flaw : Names.flawOf(child.ref.name());
        if (obstacle != null) {
            child.block(obstacle);
        } else if (flaw != null) {
            child.block(new Decision.Refuse(why.of(flaw), null));
        } else if (declaration.mode() == Mode.ONCE && site.reads().feeds().mayOwn(CLAIM)) {
            // An earlier primary of this name may have left data, whose kind is not on this one's record.
            obstacleTo(V1PersistentVolumeClaim.class, CLAIM);
        }
        attempt(child, () -> {
            reach.vouchFor(child.ref, child.placement().detached());
            ties.expect(child.kind, child.ref, child.placement());
            if (site.reads().feeds().shard().isOneOfSeveral() && site.reads().holderOf(child.kind, child.ref) == null) {
                recovery.rehome();
            }
            recovery.beforeDeclaration(child.kind, child.ref);
        });
        return child;
    }

    /** Does some work on a declared child, unless its kind or its cluster is in the way. */
    public void attempt(DeclaredChild<?> child, Runnable work) {
        if (!child.isBlocked() && !site.link().attempt(work)) {
            child.block(CLUSTER_AWAY);
        }
    }

    public void settle(DeclaredChild<?> child, Supplier<JsonObject> build, Map<String, String> moreMarks) {
        attempt(child, () -> bringAbout(child, build, moreMarks));
    }

    private void bringAbout(DeclaredChild<?> child, Supplier<JsonObject> build, Map<String, String> moreMarks) {
        AtomicReference<@Nullable JsonObject> set = new AtomicReference<>();
        boolean created = executor.settle(
                child,
                () -> {
                    JsonObject body = build.get();
                    caller.redactor().note(child.kind, body);
                    if (Trees.at(body, "spec", "volumeClaimTemplates") != null
                            && child.kind.is("apps", "StatefulSet")) {
                        set.set(Trees.object(body, "spec"));
                        claims.beforeWrite(child, Trees.object(body, "spec"));
                    }
                    return body;
                },
                moreMarks);
        Optional.ofNullable(set.get()).ifPresent(spec -> claims.grow(child, spec));
        if (created) {
            leftovers.created(child.key);
        }
        Optional.ofNullable(child.state()).ifPresent(caller.redactor()::note);
    }

    /**
     * Has a kind of children watched unless it is, and returns why that cannot be, if it cannot. It throws if the kind
     * is not owned.
     */
    private @Nullable Decision obstacleTo(Class<?> type, KindId kind) {
        caller.guard().checkCurrent();
        KindId owned = ownership.isRemote() ? spec.ownedRemotely(type, kind) : spec.owned(type, kind);
        if (!site.link().attempt(() -> watch(owned))) {
            return CLUSTER_AWAY;
        }
        ApiFailure failure = unwatchable.get(kind);
        return failure == null
                ? null
                : new Decision.Refuse(
                        Why.REFUSED.of("its kind cannot be watched. " + failure.getMessage()), Duration.ZERO);
    }

    private void watch(KindId kind) {
        if (site.reads().childFeed(kind) != null || unwatchable.containsKey(kind)) {
            return;
        }
        try {
            site.cluster().discovery().declare(kind);
            site.reads().watchChildren(kind);
        } catch (ApiFailure failure) {
            if (!failure.isAboutItsKind()) {
                throw failure;
            }
            unwatchable.put(kind, failure);
            return;
        }
        recover(List.of());
    }

    private void recover(List<StoredObject> vanished) {
        recovery.beforePass(vanished, memo.isResync())
                .forEach(child -> ties.expect(
                        child.kind(),
                        child.ref(),
                        Placement.storedOn(child).detachedIf(Stake.holdsData(child.kind()))));
        secure();
    }

    private @Nullable DeclaredChild<?> namespaceOf(Ref child) {
        return declared.get(new ObjectKey("", "Namespace", "", child.namespace()));
    }
}
