package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Children;
import dev.reckon.Pass;
import dev.reckon.Pruning;
import dev.reckon.Ref;
import dev.reckon.Remote;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.record.KeptSpec;
import dev.reckon.internal.reconcile.record.Remembered;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@link Pass} that a reconciler is handed. */
class DefaultPass extends SiteCluster implements Pass, DelegatingChildren {
    /** The pass as {@code observe} has it, which can read and report. */
    private static final class Observing extends DefaultPass {
        Observing(DefaultPass pass) {
            super(pass.site, pass.owner, pass.caller, pass.children, pass.entries, pass.remembered, pass.said);
        }

        @Override
        protected void checkWritable() {
            throw new TerminalException("observe may only read. Move what writes, declares or waits to reconcile.");
        }
    }

    final Statements said;
    final StatusEntries entries;

    /** Why a clean-up could not repeat a call of {@code remember} that has no result, if it could not. */
    @Nullable
    RuntimeException unsettled;

    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final OperatorSpec spec;
    private final StoredObject primary;
    private final Remembered remembered;
    private final Family children;
    private @Nullable Draft<?> draft;

    DefaultPass(
            Site site,
            Owner owner,
            Caller caller,
            Family children,
            StatusEntries entries,
            Remembered remembered,
            Statements said) {
        super(site, caller, children.home(), said::leftOut);
        this.site = site;
        this.owner = owner;
        this.caller = caller;
        this.children = children;
        this.entries = entries;
        this.remembered = remembered;
        this.said = said;
        this.spec = site.reads().feeds().spec();
        this.primary = site.ownership().owner();
    }

    /** Notes the copy of the primary that the reconciler is given, and returns it. */
    Draft<?> handOut(Draft<?> copy) {
        draft = copy;
        return copy;
    }

    Pass forObserve() {
        return new Observing(this);
    }

    @Override
    public <T extends KubernetesObject> T require(Class<T> kind, Ref ref) {
        KindId id = KindId.of(kind);
        return get(kind, ref).orElseThrow(() -> new MissingInput(id, locate(id, ref)));
    }

    @Override
    public <T extends KubernetesObject> T hold(Class<T> kind, Ref ref) {
        checkWritable();
        T object = require(kind, ref);
        Optional.ofNullable(site.reads().get(KindId.of(kind), Ref.of(object)))
                .ifPresent(stored -> owner.holds().hold(stored, primary));
        return object;
    }

    @Override
    public Remote cluster(String secretName, String key) {
        return cluster(new Ref("", secretName), key);
    }

    @Override
    public Remote cluster(V1Secret secret, String key) {
        return cluster(Ref.of(secret), key);
    }

    private Remote cluster(Ref secret, String key) {
        caller.guard().checkCurrent();
        return children.cluster(secret, key, this::checkWritable, said::leftOut);
    }

    @Override
    public boolean claim(String sort, String id) {
        checkWritable();
        return caller.outside().claims().claim(sort, id);
    }

    @Override
    public List<String> claimed(String sort) {
        caller.guard().checkCurrent();
        return caller.outside().claims().claimed(sort);
    }

    @Override
    public <E extends Exception> void outside(String what, Effect<E> effect) throws E {
        checkWritable();
        caller.outside().run(what, effect);
    }

    @Override
    public boolean evict(V1Pod pod) {
        try {
            remove(pod, Means.EVICT);
            return true;
        } catch (ApiFailure failure) {
            if (failure.disruptionBudget() == null) {
                throw failure;
            }
            KindId kind = KindId.of(pod);
            waitFor(kind.describe(locate(kind, Ref.of(pod))) + " to be evicted: " + failure.disruptionBudget());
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
        said.requeueAfter =
                said.requeueAfter == null || delay.compareTo(said.requeueAfter) < 0 ? delay : said.requeueAfter;
    }

    @Override
    public void prune() {
        checkWritable();
        if (spec.pruning() == Pruning.NEVER) {
            throw new TerminalException(spec.type().getSimpleName()
                    + " calls prune(), and its @Operator has Pruning.NEVER. Remove one of the two.");
        }
        said.saidPrune = true;
    }

    @Override
    public void waitFor(String what) {
        checkWritable();
        said.waitingFor = said.waitingFor == null ? what : said.waitingFor + ", and for " + what;
    }

    @Override
    public void condition(String type, boolean status, String reason, String message) {
        said.conditions.set(type, status ? "True" : "False", reason, message);
    }

    @Override
    public void conditionUnknown(String type, String reason, String message) {
        said.conditions.set(type, "Unknown", reason, message);
    }

    @Override
    public void removeCondition(String type) {
        said.conditions.remove(type);
    }

    @Override
    public boolean serves(Class<? extends KubernetesObject> kind) {
        return site.reads().serves(readable(kind));
    }

    @Override
    public boolean isNamespaceTerminating() {
        caller.guard().checkCurrent();
        return !primary.ref().namespace().isEmpty()
                && site.cluster().isTerminating(primary.ref().namespace());
    }

    @Override
    public <E extends Exception> String remember(String name, IdempotentCall<E> call) throws E {
        checkWritable();
        if (remembered.value(name).isEmpty()) {
            if (caller.outside().isSkipped()) {
                throw new SkippedCall(name);
            }
            caller.outside().beforeEffect();
        }
        return remembered.remember(name, call);
    }

    @Override
    public Optional<String> remembered(String name) {
        caller.guard().checkCurrent();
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
        checkWritable();
        Draft<?> copy = requireNonNull(draft);
        JsonObject changes = copy.patches().status();
        List<WantedCondition> wanted = new ArrayList<>(said.conditions.clean());
        if (changes.isEmpty() && wanted.isEmpty()) {
            return;
        }
        if (spec.keepsCondition() && owner.writer().reportedGeneration() != primary.generation()) {
            // The status is about to name this generation, for which nothing has been found ready yet.
            wanted.add(new WantedCondition(spec.condition(), false, "Waiting", "A pass is under way."));
        }
        owner.writer().checkpoint(changes, wanted);
        copy.statusIsStored(owner.writer().current());
    }

    @Override
    @SuppressWarnings("unchecked") // The caller names the type of its own primary's spec.
    public <S> Optional<S> lastReadySpec() {
        caller.guard().checkCurrent();
        return (Optional<S>) new KeptSpec(owner.record(), spec).get(primary);
    }

    @Override
    public boolean isPlan() {
        return caller.outside().isPlan();
    }

    @Override
    public void outsideChange(String what) {
        caller.outside().note(what);
        if (!caller.outside().isSkipped()) {
            caller.outside().beforeEffect();
        }
    }

    @Override
    public void noOutsideChange() {
        caller.outside().noteNoChange();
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
        checkWritable();
        return children.home().declarations().declarer();
    }

    @Override
    protected void checkWritable() {
        caller.guard().checkCurrent();
    }

    private void raise(boolean warning, String reason, String message) {
        caller.guard().checkCurrent();
        caller.announcer().event(warning, OwnConditions.checked(reason), message);
    }
}
