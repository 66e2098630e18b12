package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Credential;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.DetachedKinds;
import dev.reckon.internal.reconcile.inventory.Inventory;
import dev.reckon.internal.reconcile.inventory.JobRuns;
import dev.reckon.internal.reconcile.inventory.KeptReplicas;
import dev.reckon.internal.reconcile.inventory.OnceChildren;
import dev.reckon.internal.reconcile.inventory.Reach;
import dev.reckon.internal.reconcile.outside.DeclaredCredential;
import dev.reckon.internal.reconcile.outside.Withheld;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.removal.ChildTeardown;
import dev.reckon.internal.reconcile.removal.Leftovers;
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
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The children of one pass, as the rest of the pass sees them: those that it declares, and those that exist. */
public final class ChildSet {
    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final OperatorSpec spec;
    private final Ownership ownership;
    private final ChildMarks marks;
    private final ApplyMemo memo;
    private final ChildFinder finder;
    private final Inventory inventory;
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
        PrimaryRecord record = site.notes();
        Set<KindId> owned = feeds.owned().keySet();
        this.inventory = new Inventory(
                new OnceChildren(record, ownership, owned),
                new JobRuns(record, site.cluster(), feeds.owned().get(KindId.JOB), ownership, previous.unstarted()),
                new DetachedKinds(site.cluster(), record, ownership, owned),
                new KeptReplicas(record));
        this.rolls = new Rolls(record);
        this.claims = new TemplateClaims(site.cluster(), site.reads(), site.writer(), record);
        this.reach = new Reach(site);
        this.ties = new Ties(ownership, owner.finalizer(), finder, inventory, reach, owned);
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
        this.reporter = new ChildReporter(caller.redactor());
        this.teardown = new ChildTeardown(ownership, finder, executor, inventory, caller.announcer(), reporter);
    }

    public Children declarer() {
        return new ChildDeclarer(this, List.of(), Set.of(), "", Mode.ALWAYS);
    }

    /** Brings children back into sight before the reconciler counts them. */
    public void gather(List<StoredObject> vanished) {
        reach.recall();
        recovery.beforePass(vanished, memo.isResync())
                .forEach(child -> ties.expect(
                        child.kind(),
                        child.ref(),
                        Placement.storedOn(child).detachedIf(Stake.holdsData(child.kind()))));
        secure();
    }

    /** Puts what must outlive the primary out of the garbage collector's reach. It needs nothing of the reconciler. */
    public void secure() {
        if (!ownership.owner().isDeleting()) {
            executor.carryOut(ties::review);
        }
    }

    /** As {@link #gather}, for a pass that does not call the reconciler, and changes only marks. */
    public void secureOnly() {
        if (!ownership.owner().isDeleting()) {
            recovery.migrate();
            secure();
        }
    }

    /** Returns what the next pass should know. */
    public ChildMemo memo() {
        if (complete) {
            memo.keepOnly(declared.keySet());
        }
        return memo.toMemo(
                recovery.searches(), leftovers.memo(), inventory.jobs().unstarted());
    }

    public List<StoredObject> owned(Class<?> type) {
        List<StoredObject> owned = finder.of(spec.owned(type, KindId.of(type)));
        // A clean-up creates nothing in their place, and must see its children even if the note of their namespaces is
        // lost.
        owned.removeIf(child -> !ownership.owner().isDeleting() && !reach.counts(child));
        return owned;
    }

    /** Returns an object that is about to be created, marked as a child. */
    public JsonObject enrol(KindId kind, Ref ref, JsonObject body) {
        recovery.beforeCreate(kind, ref, caller.guard()::pollVanished);
        Placement placement = ties.place(
                kind, Placement.CREATED.over(null, ownership.owner()).of(body), false, namespaceOf(ref) != null);
        reach.vouchFor(ref, !ownership.wantsReference(ref, placement));
        marks.mark(body, ref, placement);
        ties.beforeWrite(kind, ref, placement, body);
        return marks.completed(body, ref, placement, Needs.NONE, null);
    }

    public Ref locate(Class<?> type, KindId kind, Ref given) {
        caller.guard().checkCurrent();
        spec.owned(type, kind);
        String home = ownership.owner().ref().namespace();
        Ref ref = site.cluster().locate(kind, given, home);
        if (spec.confineChildren()
                && !ref.namespace().isEmpty()
                && !ref.namespace().equals(home)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref) + " must be in the namespace " + home
                            + ". Remove the namespace from its template. If the reconciler itself chooses that namespace, set confineChildren = false in its @Operator.");
        } else if (!requireNonNull(site.reads().feeds().owned().get(kind)).covers(ref)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref)
                            + " is outside the operator's scope. Add its namespace to reckon.namespaces, or label it for reckon.namespace-selector.");
        }
        return ref;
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
    public Leftovers.Result prune(PassFacts pass) throws Exception {
        complete = true;

        Leftovers.Result result;
        try {
            result = leftovers.prune(pass, declared, rolls);
        } catch (DeclaredRoll.HookFailed failed) {
            throw (Exception) requireNonNull(failed.getCause());
        }
        rolls.afterPruning();
        Duration expiry = lookAgainAt.equals(Instant.MAX)
                ? null
                : Collections.max(List.of(
                        Duration.ofMillis(1),
                        Duration.between(site.cluster().clocks().now(), lookAgainAt)));
        // No watch tells when a budget allows an eviction again.
        Duration eviction = declared.values().stream().anyMatch(child -> child.is(Why.EVICTION_REFUSED::equals))
                ? Leftovers.EVICTION_RETRY
                : null;
        return new Leftovers.Result(
                result.obstacle() != null ? result.obstacle() : rolls.obstacle(),
                Stream.concat(rolls.lookAgain(), Stream.of(result.lookAgain(), eviction, expiry))
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null));
    }

    /** Returns the message of a primary that waits for a deleted child to go, if it does. */
    public @Nullable String lingering() {
        return reporter.awaiting(leftovers.first(Removal.Wait.GOING));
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

    /** Returns the children that are declared so far, and those that exist. It never waits. */
    public Stream<ObjectKey> known() {
        return Stream.concat(declared.keySet().stream(), finder.seen().stream());
    }

    public ChildReport.All report() {
        Map<ObjectKey, Reason> reasons = new HashMap<>();
        (ownership.owner().isDeleting() ? teardown.left() : leftovers.left())
                .forEach((child, reason) -> reasons.put(child.key(), reason));
        return reporter.report(
                declared.values(),
                complete ? undeclared() : List.of(),
                reasons,
                owner.writer().current().isDeleting(),
                complete);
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

    boolean contains(DeclaredChild<?> child) {
        return child.equals(declared.get(child.key));
    }

    public boolean hasRolls() {
        return !rolls.isEmpty();
    }

    public boolean hasDeclarations() {
        return !declared.isEmpty();
    }

    DeclaredRoll roll(String group) {
        return rolls.add(
                group,
                new DeclaredRoll(
                        group, new RollMembers(group, this, executor, site), site, owner.restarts(), caller, executor));
    }

    Credential credential(Declaration<V1Secret> declaration) {
        return new DeclaredCredential(declaration, this, site, caller);
    }

    public boolean isDeclared(ObjectKey child) {
        return declared.containsKey(child);
    }

    /** Asks for a pass at a time, or before it. */
    public void lookAgainAt(Instant time) {
        lookAgainAt = time.isBefore(lookAgainAt) ? time : lookAgainAt;
    }

    <T extends KubernetesObject> Child<T> declare(Declaration<T> declaration) {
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
                caller.onThrow());
        if (child.ref.name().isEmpty()) {
            throw new TerminalException("A declared " + child.kind.name()
                    + " has no name. Give it one, or use create for a generated name.");
        } else if (declared.putIfAbsent(child.key, child) != null) {
            throw new TerminalException(
                    child.key + " is declared twice in one pass. Declare it once, with all its fields.");
        }
        reach.vouchFor(child.ref, child.placement().detached());
        ties.expect(child.kind, child.ref, child.placement());
        if (site.reads().feeds().shard().isOneOfSeveral() && site.reads().holderOf(child.kind, child.ref) == null) {
            recovery.rehome();
        }
        recovery.beforeDeclaration(child.kind, child.ref);
        return child;
    }

    public void settle(DeclaredChild<?> child, Supplier<JsonObject> build, Map<String, String> moreMarks) {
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

    private @Nullable DeclaredChild<?> namespaceOf(Ref child) {
        return declared.get(new ObjectKey("", "Namespace", "", child.namespace()));
    }

    private List<StoredObject> undeclared() {
        return finder.all(child -> !declared.containsKey(child.key()));
    }
}
