package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Children;
import dev.reckon.Pass;
import dev.reckon.Pruning;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.AbstractCluster;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.outside.Holds;
import dev.reckon.internal.reconcile.outside.Outside;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.KeptSpec;
import dev.reckon.internal.reconcile.record.Remembered;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@link Pass} that a reconciler is handed. */
class DefaultPass extends AbstractCluster implements Pass, DelegatingChildren {
    final OwnConditions conditions;
    final StatusEntries entries;

    @Nullable
    Duration requeueAfter;

    @Nullable
    String waitingFor;

    boolean saidPrune;

    /** The first object that a list has left out, because it does not fit its class. */
    volatile @Nullable ObjectKey unfit;

    /** Why a clean-up could not repeat a call of {@code remember} that has no result, if it could not. */
    @Nullable
    RuntimeException unsettled;

    private final KubeCluster cluster;
    private final Outside outside;
    private final Holds holds;
    private final Announcer announcer;
    private final OperatorSpec spec;
    private final StoredObject primary;
    private final Fence fence;
    private final TrackedReads reads;
    private final Redactor redactor;
    private final Edits edits;
    private final LentParts lent;
    private final Remembered remembered;
    private final ChildSet children;
    private final PrimaryWriter primaryWriter;
    private final KeptSpec keptSpec;
    private @Nullable Draft<?> draft;
    private boolean readOnly;

    DefaultPass(PassScope scope, ChildSet children, StatusEntries entries, Remembered remembered) {
        this.entries = entries;
        this.remembered = remembered;
        this.cluster = scope.cluster();
        this.outside = scope.outside();
        this.holds = scope.holds();
        this.announcer = scope.announcer();
        this.reads = scope.reads();
        this.spec = reads.feeds().spec();
        this.primary = scope.primary().current();
        this.fence = scope.guard()::checkCurrent;
        this.redactor = scope.redactor();
        this.conditions = new OwnConditions(spec, redactor);
        this.lent = scope.lent();
        this.edits = new Edits(cluster, scope.writer(), redactor);
        this.children = children;
        this.primaryWriter = scope.primary();
        this.keptSpec = new KeptSpec(scope.record(), spec);
    }

    /** Notes the copy of the primary that the reconciler is given, and returns it. */
    Draft<?> handOut(Draft<?> copy) {
        draft = copy;
        return copy;
    }

    /** Leaves it able to read and to report, which is all that {@code observe} may do. */
    void closeForWrites() {
        readOnly = true;
    }

    @Override
    public <T extends KubernetesObject> Optional<T> get(Class<T> kind, String name) {
        return get(kind, new Ref("", name));
    }

    @Override
    public <T extends KubernetesObject> T require(Class<T> kind, Ref ref) {
        KindId id = KindId.of(kind);
        return get(kind, ref).orElseThrow(() -> new MissingInput(id, locate(id, ref)));
    }

    @Override
    public <T extends KubernetesObject> T require(Class<T> kind, String name) {
        return require(kind, new Ref("", name));
    }

    @Override
    public <T extends KubernetesObject> T hold(Class<T> kind, Ref ref) {
        checkWritable();
        T object = require(kind, ref);
        Optional.ofNullable(reads.get(KindId.of(kind), Ref.of(object)))
                .ifPresent(stored -> holds.hold(stored, primary));
        return object;
    }

    @Override
    public <T extends KubernetesObject> T hold(Class<T> kind, String name) {
        return hold(kind, new Ref("", name));
    }

    @Override
    public boolean claim(String sort, String id) {
        checkWritable();
        return outside.claims().claim(sort, id);
    }

    @Override
    public List<String> claimed(String sort) {
        fence.check();
        return outside.claims().claimed(sort);
    }

    @Override
    public <E extends Exception> void outside(String what, Effect<E> effect) throws E {
        checkWritable();
        outside.run(what, effect);
    }

    @Override
    public <T extends KubernetesObject> List<T> owned(Class<T> kind) {
        fence.check();
        // A child that does not fit is an error here: left out, it would be created again.
        List<T> owned = new ArrayList<>();
        children.owned(kind).forEach(stored -> owned.add(decode(stored, kind)));
        // Timestamps have whole seconds, within which the version is the best hint.
        owned.sort(Comparator.comparing(
                        (T child) -> child.getMetadata().getCreationTimestamp(),
                        Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparing(child -> child.getMetadata().getResourceVersion(), Versions::compare));
        return owned;
    }

    @Override
    public <T extends KubernetesObject> T create(T object) {
        KindId kind = writable(object);
        lent.lendTo(object);
        if (!spec.isOwned(kind)) {
            return super.create(object);
        }
        Ref ref = children.locate(object.getClass(), kind, Ref.of(object));
        JsonObject body = children.enrol(kind, ref, Edits.body(kind, ref, object));
        return decode(edits.create(kind, ref, body), Edits.classOf(object));
    }

    @Override
    public <T extends KubernetesObject> T update(T object, Consumer<T> edit) {
        return super.update(object, edit.andThen(lent::lendTo));
    }

    @Override
    public void delete(KubernetesObject object) {
        KindId kind = writable(object);
        Ref ref = locate(kind, Ref.of(object));
        // The inventory goes first, or a crash in between would leave a child that is missing and may not be made
        // again.
        children.deleted(kind, ref);
        edits.delete(kind, ref, object, Means.DELETE, children::isChild);
    }

    @Override
    public boolean evict(V1Pod pod) {
        KindId kind = writable(pod);
        Ref ref = locate(kind, Ref.of(pod));
        try {
            edits.delete(kind, ref, pod, Means.EVICT, children::isChild);
            return true;
        } catch (ApiFailure failure) {
            if (failure.disruptionBudget() == null) {
                throw failure;
            }
            waitFor(kind.describe(ref) + " to be evicted: " + failure.disruptionBudget());
            return false;
        }
    }

    @Override
    public void statusEntry(KubernetesObject object, String list, Map<String, ?> key, Object entry) {
        checkWritable();
        KindId kind = spec.statusWritable(object.getClass(), KindId.of(object));
        entries.declare(kind, locate(kind, Ref.of(object)), object.getMetadata().getUid(), list, key, entry);
    }

    @Override
    public void requeueAfter(Duration delay) {
        if (delay.isNegative() || delay.toDays() > 36_500) {
            throw new IllegalArgumentException(
                    "requeueAfter was given " + delay + ". Give it between zero and a hundred years.");
        }
        requeueAfter = requeueAfter == null || delay.compareTo(requeueAfter) < 0 ? delay : requeueAfter;
    }

    @Override
    public void prune() {
        refuseInObserve();
        if (spec.pruning() == Pruning.NEVER) {
            throw new TerminalException(spec.type().getSimpleName()
                    + " calls prune(), and its @Operator has Pruning.NEVER. Remove one of the two.");
        }
        saidPrune = true;
    }

    @Override
    public void waitFor(String what) {
        refuseInObserve();
        waitingFor = waitingFor == null ? what : waitingFor + ", and for " + what;
    }

    @Override
    public void condition(String type, boolean status, String reason, String message) {
        conditions.set(type, status ? "True" : "False", reason, message);
    }

    @Override
    public void conditionUnknown(String type, String reason, String message) {
        conditions.set(type, "Unknown", reason, message);
    }

    @Override
    public void removeCondition(String type) {
        conditions.remove(type);
    }

    @Override
    public boolean serves(Class<? extends KubernetesObject> kind) {
        return reads.serves(readable(kind));
    }

    @Override
    public boolean isNamespaceTerminating() {
        fence.check();
        return !primary.ref().namespace().isEmpty()
                && cluster.isTerminating(primary.ref().namespace());
    }

    @Override
    public <E extends Exception> String remember(String name, IdempotentCall<E> call) throws E {
        checkWritable();
        if (remembered.value(name).isEmpty()) {
            if (outside.isSkipped()) {
                throw new SkippedCall(name);
            }
            outside.beforeEffect();
        }
        return remembered.remember(name, call);
    }

    @Override
    public Optional<String> remembered(String name) {
        fence.check();
        if (unsettled != null) {
            // For any name, so that the hook deletes nothing that another attempt needs. One that never asks goes
            // through.
            throw unsettled;
        }
        return remembered.value(name);
    }

    @Override
    public void forget(String name) {
        checkWritable();
        remembered.forget(name);
    }

    @Override
    public void checkpoint() {
        refuseInObserve();
        Draft<?> copy = requireNonNull(draft);
        JsonObject changes = copy.patches().status();
        List<WantedCondition> wanted = new ArrayList<>(conditions.clean());
        if (changes.isEmpty() && wanted.isEmpty()) {
            return;
        }
        if (spec.keepsCondition() && primaryWriter.reportedGeneration() != primary.generation()) {
            // The status is about to name this generation, for which nothing has been found ready yet.
            wanted.add(new WantedCondition(spec.condition(), false, "Waiting", "A pass is under way."));
        }
        primaryWriter.checkpoint(changes, wanted);
        copy.statusIsStored(primaryWriter.current());
    }

    @Override
    @SuppressWarnings("unchecked") // The caller names the type of its own primary's spec.
    public <S> Optional<S> lastReadySpec() {
        fence.check();
        return (Optional<S>) keptSpec.get(primary);
    }

    @Override
    public boolean isPlan() {
        return outside.isPlan();
    }

    @Override
    public void outsideChange(String what) {
        outside.note(what);
        if (!outside.isSkipped()) {
            outside.beforeEffect();
        }
    }

    @Override
    public void noOutsideChange() {
        outside.noteNoChange();
    }

    @Override
    public void event(String reason, String message) {
        raise(false, reason, message);
    }

    @Override
    public void warning(String reason, String message) {
        raise(true, reason, message);
    }

    @Override
    public Children declarer() {
        refuseInObserve();
        return children.declarer();
    }

    /**
     * Returns the verdict of a pass that has called {@link #waitFor}.
     *
     * @param children a failure among them is never hidden behind the wait
     */
    Verdict waiting(State state, @Nullable NotReadyReason children) {
        Verdict verdict = children != null && children.failed()
                ? Verdict.of(children)
                : Verdict.waiting(state, "Waiting for " + waitingFor + ".", false);
        // It waits for something that no watch reports, unless it has set a pace of its own.
        return requeueAfter == null ? verdict.withPoll() : verdict;
    }

    private void checkWritable() {
        fence.check();
        refuseInObserve();
    }

    private void refuseInObserve() {
        if (readOnly) {
            throw new TerminalException("observe may only read. Move what writes, declares or waits to reconcile.");
        }
    }

    private void raise(boolean warning, String reason, String message) {
        fence.check();
        announcer.event(warning, OwnConditions.checked(reason), message);
    }

    @Override
    protected KindId readable(Class<?> type) {
        fence.check();
        return spec.declared(type);
    }

    @Override
    protected KindId writable(KubernetesObject object) {
        checkWritable();
        return spec.writable(object.getClass(), KindId.of(object));
    }

    @Override
    protected boolean mayWriteOnlyStatus(KindId kind) {
        checkWritable();
        return spec.isStatusWritable(kind) && !spec.isWritable(kind);
    }

    @Override
    protected Ref locate(KindId kind, Ref ref) {
        return cluster.locate(kind, ref, primary.ref().namespace());
    }

    @Override
    protected @Nullable StoredObject find(KindId kind, Ref ref) {

        return reads.get(kind, ref);
    }

    @Override
    protected List<StoredObject> findAll(KindId kind) {
        return reads.list(kind);
    }

    @Override
    protected List<StoredObject> findIn(KindId kind, String namespace) {
        return reads.byIndex(kind, Index.NAMESPACE, namespace);
    }

    @Override
    protected @Nullable List<StoredObject> findByIndex(KindId kind, String name, String value) {
        Index index = reads.feeds().index(kind, name);
        return index == null ? null : reads.byIndex(kind, index, value);
    }

    @Override
    protected <R> R write(Function<Edits, R> action) {
        return action.apply(edits);
    }

    @Override
    protected boolean isWatched(KindId kind, Ref ref) {
        return ObjectKey.of(kind, ref).equals(primary.key()) || (!ref.name().isEmpty() && reads.get(kind, ref) != null);
    }

    // The redactor watches only the worker's thread, and a reconciler may use its pass from another.
    @Override
    protected void handsOut(StoredObject object) {
        redactor.note(object);
    }

    @Override
    protected void leavesOut(StoredObject object) {
        unfit = unfit == null ? object.key() : unfit;
    }
}
