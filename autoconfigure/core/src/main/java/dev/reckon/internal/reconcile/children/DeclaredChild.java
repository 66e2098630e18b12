package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.reckon.Child;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.removal.Declared;
import dev.reckon.internal.view.ChildState;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A declared child as the reconciler holds it: its declaration, and the last decision on it. */
public final class DeclaredChild<T extends KubernetesObject> implements Child<T> {
    public final Declaration<T> declaration;
    public final KindId kind;
    public final Ref ref;
    public final ObjectKey key;

    private final ReadinessProbe probe;
    private final Caller caller;
    private final @Nullable DeclaredChild<?> namespace;
    private final Placement placement;
    private @Nullable Decision outcome;
    private @Nullable StoredObject state;
    private @Nullable ChildStatus readiness;
    private @Nullable ObjectKey follower;
    private boolean built;

    private boolean ownTest;
    private boolean blocked;

    /**
     * @param namespace null unless the pass has declared the one that the child is in
     * @param caller hears what this throws at the reconciler, which may catch it
     */
    DeclaredChild(
            Declaration<T> declaration,
            Placement placement,
            @Nullable DeclaredChild<?> namespace,
            ReadinessProbe probe,
            Caller caller) {
        this.declaration = declaration;
        this.namespace = namespace;
        this.probe = probe;
        this.caller = caller;
        this.kind = declaration.kind();
        this.ref = declaration.ref();
        this.key = ObjectKey.of(kind, ref);
        this.placement = placement;
        declaration.needs().forEach(need -> need.follower = key);
    }

    @Override
    public String name() {
        return ref.name();
    }

    @Override
    public Optional<T> get() {

        return reporting(this::decoded);
    }

    @Override
    public boolean isReady() {

        return reporting(this::isSettled);
    }

    @Override
    public Optional<String> whyNotReady() {
        return reporting(() ->
                isSettled() ? Optional.empty() : Optional.of(caller.redactor().message(status().why())));
    }

    @Override
    public Child<T> readyWhen(String what, Predicate<T> ready) {
        return reporting(() -> {
            if (follower != null) {
                throw new TerminalException("readyWhen came too late for " + key + ": " + follower
                        + " was declared after it already. Call readyWhen before that.");
            }
            ownTest = true;
            readiness =
                    decoded().filter(ready).isPresent() ? ChildStatus.READY : ChildStatus.waiting("it lacks " + what);
            return this;
        });
    }

    @Override
    public String toString() {
        return key.in(cluster()).toString();
    }

    Placement placement() {
        return placement;
    }

    String cluster() {
        return caller.announcer().cluster();
    }

    boolean isOf(Caller pass) {
        return caller.guard().equals(pass.guard());
    }

    /** Returns its key as another child knows it, which may be in another cluster. */
    ObjectKey keyFor(DeclaredChild<?> user) {
        return cluster().equals(user.cluster()) ? key : key.in(cluster().isEmpty() ? ObjectKey.HUB : cluster());
    }

    /** Takes in that nothing can be known of it or done for it in this pass. */
    void block(Decision why) {
        ObjectKey need = why instanceof Decision.Refuse ? wanted().firstUnreadyNeed() : null;
        // Its kind may come with the CRD that it waits for.
        settle(need == null ? why : new Decision.Hold(Why.CREATION_HELD.of(need)), null, false);
        blocked = true;
    }

    boolean isBlocked() {
        return blocked;
    }

    /** Returns its declaration as a fact. */
    public Wanted wanted() {
        List<Wanted.Need> needs = new ArrayList<>();
        for (DeclaredChild<?> need : declaration.needs()) {
            needs.add(new Wanted.Need(need.keyFor(this), need.isUsable()));
        }
        return new Wanted(
                ref,
                declaration.mode(),
                declaration.options(),
                placement,
                needs,
                namespace != null && namespace.state == null ? namespace.key : null,
                false,
                false);
    }

    /**
     * Returns its outcome as a fact.
     *
     * @param existing its state as a fact, where the rules need that
     */
    public Declared declared(@Nullable Existing existing, boolean successor, @Nullable String roll) {
        Declared.Standing standing = isRefused()
                ? (is(Why.NO_NAMESPACE::equals) ? Declared.Standing.MISPLACED : Declared.Standing.REFUSED)
                : isFailed()
                        ? Declared.Standing.FAILED
                        : isSettled() ? Declared.Standing.READY : Declared.Standing.NOT_READY;
        return new Declared(key, standing, existing, isHeld(), successor, roll);
    }

    /**
     * Takes in the decision that ended the work on it.
     *
     * @param wasBuilt whether its declaration was built, and so compared with what exists
     */
    public void settle(Decision decision, @Nullable StoredObject left, boolean wasBuilt) {
        // A member of a roll is settled a second time, perhaps as a new Pod.
        if (state != null && (left == null || !left.uid().equals(state.uid()))) {
            readiness = null;
        }
        outcome = decision;
        state = left;
        built = wasBuilt;
    }

    @Nullable
    public StoredObject state() {
        return state;
    }

    /** As {@link #isReady}, for the engine. */
    public boolean isSettled() {
        return status().status() == ChildState.READY;
    }

    /**
     * Returns whether what comes after it may go ahead. A bound claim is still good for that when it grows, or when
     * that is refused.
     */
    private boolean isUsable() {
        // Whatever comes after it would take its old state for the new one.
        return (isSettled() && !is(Why.RESTART_QUEUED::equals))
                || (state != null && !ownTest && !isHeld() && !state.isDeleting() && Readiness.isGrowing(state))
                || (state != null
                        && isRefused()
                        && Stake.holdsData(kind)
                        && requireNonNullElseGet(
                                                readiness, () -> probe.judge(requireNonNull(state), declaration.type()))
                                        .status()
                                == ChildState.READY);
    }

    /** Returns whether the reconciler has given it a test of readiness, which it does not pass. */
    public boolean failsItsOwnTest() {
        return ownTest && !ChildStatus.READY.equals(readiness);
    }

    boolean isFailed() {
        return status().status() == ChildState.FAILED;
    }

    boolean isHeld() {
        return is(Why::isHeldUpdate);
    }

    boolean isRefused() {
        return is(Why::isRefusal);
    }

    boolean wasBuilt() {
        return built;
    }

    /** Returns whether this pass has built it, and what exists is what was built. */
    public boolean isUpToDate() {
        return built && !isHeld() && !isRefused();
    }

    /** Returns whether the reason of its outcome is of some sort. */
    public boolean is(Predicate<Why> sort) {
        return outcome != null && outcome.reason().code() instanceof Why why && sort.test(why);
    }

    /** Returns whether the reason of its outcome gives a further reason of some sort. */
    boolean waitsFor(Reason.Code code) {
        return outcome != null
                && outcome.reason().details().stream().anyMatch(each -> each instanceof Reason inner && inner.is(code));
    }

    /** Returns the shortest wait before the server is asked again; null if only a change can help. */
    @Nullable
    Duration retryAfter() {
        return outcome instanceof Decision.Refuse refusal ? refusal.retryAfter() : null;
    }

    ChildStatus status() {
        ChildStatus decided = decidedStatus();
        if (decided != null) {
            return decided;
        } else if (readiness == null) {
            readiness = probe.judge(requireNonNull(state), declaration.type());
        }
        return readiness;
    }

    /** As {@link #status}, but it never asks the server and so never throws. */
    ChildStatus lastStatus() {
        return state == null || readiness != null || decidedStatus() != null
                ? status()
                : probe.judgeOffline(state, declaration.type());
    }

    Optional<T> decoded() {
        return Optional.ofNullable(state).map(stored -> stored.as(declaration.type()));
    }

    /** Returns what keeps it from being ready whatever its state says, if anything does. */
    private @Nullable ChildStatus decidedStatus() {
        if (outcome != null && outcome.reason().code() instanceof Why why && why.status() != null) {
            return ChildStatus.of(why.status(), outcome.reason().toString());
        }
        return state == null ? ChildStatus.failed("its write failed") : null;
    }

    private <R> R reporting(Supplier<R> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            caller.onThrow().accept(e);
            throw e;
        }
    }
}
