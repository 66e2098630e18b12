package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Credential;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Names;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.Reach;
import dev.reckon.internal.reconcile.outside.DeclaredCredential;
import dev.reckon.internal.reconcile.outside.Withheld;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.reconcile.roll.DeclaredRoll;
import dev.reckon.internal.reconcile.roll.RollMembers;
import dev.reckon.internal.reconcile.roll.Rolls;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The children that a pass declares or creates in one cluster. Each is brought about as soon as it is declared. */
public final class Declarations {
    private static final KindId CLAIM = KindId.of(V1PersistentVolumeClaim.class);

    final ChildPlaces places;
    final Rolls rolls;
    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final ChildMarks marks;
    private final Ties ties;
    private final Reach reach;
    private final Recovery recovery;
    private final ChildExecutor executor;
    private final Consumer<ObjectKey> onCreated;
    private final TemplateClaims claims;
    private final Map<ObjectKey, DeclaredChild<?>> declared;
    private boolean repeats;
    private Instant lookAgainAt = Instant.MAX;

    /** @param declared where it puts each child */
    Declarations(
            Site site,
            Owner owner,
            Caller caller,
            ChildPlaces places,
            ChildMarks marks,
            Ties ties,
            Reach reach,
            Recovery recovery,
            ChildExecutor executor,
            Map<ObjectKey, DeclaredChild<?>> declared,
            Consumer<ObjectKey> onCreated) {
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.places = places;
        this.marks = marks;
        this.ties = ties;
        this.reach = reach;
        this.recovery = recovery;
        this.executor = executor;
        this.declared = declared;
        this.onCreated = onCreated;
        this.rolls = new Rolls(site.notes());
        this.claims = new TemplateClaims(site.cluster(), site.reads(), site.writer(), site.notes());
    }

    public Children declarer() {
        return new ChildDeclarer(this, List.of(), Set.of(), "", Mode.ALWAYS);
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
        Decision obstacle = places.obstacleTo(declaration.type(), child.kind);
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
            places.obstacleTo(V1PersistentVolumeClaim.class, CLAIM);
        }
        attempt(child, () -> {
            reach.vouchFor(child.ref, child.placement().detached());
            ties.expect(child.kind, child.ref, child.placement());
            if (site.reads().feeds().shard().isOneOfSeveral() && site.reads().holderOf(child.kind, child.ref) == null) {
                recovery.rehome();
            }
            recovery.beforeDeclaration(child.kind, child.ref);
            // What a clean-up has not declared is no leftover.
            StoredObject stored =
                    Stake.canHaveData(child.kind) && !site.ownership().owner().isDeleting()
                            ? site.reads().child(child.kind, child.ref)
                            : null;
            if (stored != null && Placement.storedOn(stored).allowsMoreThan(child.placement())) {
                executor.carryOut(() -> ties.withdrawals(declared.values()));
            }
        });
        return child;
    }

    /** Does some work on a declared child, unless its kind or its cluster is in the way. */
    public void attempt(DeclaredChild<?> child, Runnable work) {
        if (!child.isBlocked() && !site.link().attempt(work)) {
            child.block(ChildPlaces.CLUSTER_AWAY);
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
            onCreated.accept(child.key);
        }
        Optional.ofNullable(child.state()).ifPresent(caller.redactor()::note);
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

    /** Returns an object that is about to be created, marked as a child. */
    public JsonObject enrol(KindId kind, Ref ref, JsonObject body) {
        recovery.beforeCreate(kind, ref, () -> caller.guard().pollVanished(site.name()));
        Placement placement = ties.place(
                kind, Placement.CREATED.over(null, site.ownership().owner()).of(body), false, namespaceOf(ref) != null);
        reach.vouchFor(ref, !site.ownership().wantsReference(ref, placement));
        marks.mark(body, ref, placement);
        ties.beforeWrite(kind, ref, placement, body);
        return marks.completed(body, ref, placement, Needs.NONE, null);
    }

    /** Lets a child be declared again in the same way, as it is if two Secrets lead to this cluster. */
    public void allowRepeats() {
        repeats = true;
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

    void lendTo(KubernetesObject child) {
        caller.lent().lendTo(child);
    }

    void leftOutHook(String hook) {
        // The text is the chart's, and there must be no end of different warnings.
        String sort = hook.matches("(pre|post)-(delete|upgrade|rollback)|test(-success|-failure)?") ? hook : "unknown";
        site.cluster()
                .health()
                .warnOnce(
                        "The reconciler " + site.reads().feeds().spec().name()
                                + " leaves out the objects that are Helm's " + sort
                                + " hooks. Only those for an installation are applied. Use a CleanUp for what has to precede a deletion.");
    }

    boolean isOfThisPass(DeclaredChild<?> child) {
        return child.isOf(caller);
    }

    private @Nullable DeclaredChild<?> namespaceOf(Ref child) {
        return declared.get(new ObjectKey("", "Namespace", "", child.namespace()));
    }

    /** Returns when a pass is due for the sake of a declared child, if no event will tell. */
    @Nullable
    Duration lookAgain() {
        Duration expiry = lookAgainAt.equals(Instant.MAX)
                ? null
                : Collections.max(List.of(
                        ChildSet.AT_ONCE,
                        Duration.between(site.cluster().clocks().now(), lookAgainAt)));
        // No watch tells when a budget allows an eviction again.
        boolean refused = declared.values().stream().anyMatch(child -> child.is(Why.EVICTION_REFUSED::equals));
        return refused && (expiry == null || Leftovers.EVICTION_RETRY.compareTo(expiry) < 0)
                ? Leftovers.EVICTION_RETRY
                : expiry;
    }
}
