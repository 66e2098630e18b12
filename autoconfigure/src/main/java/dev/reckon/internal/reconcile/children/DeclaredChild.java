package dev.reckon.internal.reconcile.children;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.DesiredState;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.ChildView;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A declared child, and what the pass has made of it. */
final class DeclaredChild<T extends KubernetesObject> implements Child<T> {

    static final String FAILED = "ChildFailed";

    final Declaration<T> declaration;
    final KindId kind;
    final Ref ref;
    final ObjectKey key;
    final Placement placement;

    private final ChildContext context;
    private final @Nullable DeclaredChild<?> namespace;
    private @Nullable DesiredState desired;
    private @Nullable StoredObject state;
    private @Nullable ChildStatus obstacle;
    private @Nullable ChildStatus readiness;
    private String reason = FAILED;
    private @Nullable Duration retryAfter;
    private @Nullable ObjectKey follower;
    private boolean looked;
    private boolean held;

    /** The namespace is null unless the pass has declared the one that the child is in. */
    DeclaredChild(ChildContext context, Declaration<T> declaration, @Nullable DeclaredChild<?> namespace) {
        this.namespace = namespace;
        this.context = context;
        this.declaration = declaration;
        this.kind = declaration.kind();
        this.ref = declaration.ref();
        this.key = ObjectKey.of(kind, ref);
        this.placement = declaration.placement();
        declaration.needs().forEach(need -> need.follower = key);
    }

    @Override
    public String name() {
        return ref.name();
    }

    @Override
    public Optional<T> get() {
        looked = true;
        return reporting(this::decoded);
    }

    @Override
    public boolean isReady() {
        looked = true;
        return reporting(this::isSettled);
    }

    @Override
    public Child<T> readyWhen(String what, Predicate<T> ready) {
        return reporting(() -> {
            if (follower != null) {
                throw new TerminalException("readyWhen came too late for " + key + ": " + follower
                        + " was declared after it already. Call readyWhen before that.");
            }
            readiness =
                    decoded().filter(ready).isPresent() ? ChildStatus.READY : ChildStatus.waiting("it lacks " + what);
            return this;
        });
    }

    @Override
    public String toString() {
        return key.toString();
    }

    /** As {@link #isReady}, for the engine, whose look does not count as the reconciler's. */
    boolean isSettled() {
        return status().status() == ChildView.Status.READY;
    }

    boolean wasLookedAt() {
        return looked;
    }

    @Nullable
    StoredObject state() {
        return state;
    }

    /** Returns whether the declaration may be built now, to be compared with what exists. */
    boolean isBuildable() {
        return switch (declaration.mode()) {
            case ALWAYS -> true;
            case WHILE_NEEDS_ARE_READY -> firstUnreadyNeed() == null;
            case ONCE, RUN_ONCE -> false;
        };
    }

    /** Notes that it exists, and may differ from its declaration until a need is ready. */
    void hold() {
        held = true;
    }

    boolean isHeld() {
        return held;
    }

    /** Returns whether the server did not take it, or another object has its name. */
    boolean isRefused() {
        return !reason.equals(FAILED);
    }

    /** Returns whether this pass has built it, and what exists is what was built. */
    boolean isUpToDate() {
        return desired != null && !held && !isRefused();
    }

    boolean has(ChildOption option) {
        return declaration.options().contains(option);
    }

    /** Builds the child on the first call. */
    DesiredState desired() {
        desired = desired != null ? desired : context.build(this);
        return desired;
    }

    /** Returns what holds back its creation. Nothing is put in a declared namespace that turns out to be another's. */
    @Nullable
    DeclaredChild<?> firstObstacle() {
        return namespace != null && namespace.state == null ? namespace : firstUnreadyNeed();
    }

    @Nullable
    DeclaredChild<?> firstUnreadyNeed() {
        return declaration.needs().stream()
                .filter(need -> !need.isSettled())
                .findFirst()
                .orElse(null);
    }

    /**
     * Sets the outcome.
     *
     * @param obstacle what keeps it from being ready whatever its state says
     */
    void settle(@Nullable StoredObject state, @Nullable ChildStatus obstacle) {
        this.state = state;
        this.obstacle = obstacle;
        if (state != null) {
            context.redactor().note(state);
        }
    }

    /**
     * As {@link #settle}, with the reason for the primary's condition.
     *
     * @param retryAfter the shortest wait before the server is asked again; null if only a change can help
     */
    void fail(String reason, @Nullable StoredObject state, ChildStatus obstacle, @Nullable Duration retryAfter) {
        this.reason = reason;
        this.retryAfter = retryAfter;
        settle(state, obstacle);
    }

    String reason() {
        return reason;
    }

    @Nullable
    Duration retryAfter() {
        return retryAfter;
    }

    boolean isFailed() {
        return status().status() == ChildView.Status.FAILED;
    }

    ChildStatus status() {
        if (obstacle != null) {
            return obstacle;
        } else if (state == null) {
            return ChildStatus.failed("its write failed");
        } else if (readiness == null) {
            readiness = context.judge(state, declaration.type());
        }
        return readiness;
    }

    /** As {@link #status}, but it never asks the server and so never throws. */
    ChildStatus lastStatus() {
        return obstacle != null || state == null || readiness != null
                ? status()
                : context.judgeOffline(state, declaration.type());
    }

    Optional<T> decoded() {
        return Optional.ofNullable(state).map(stored -> stored.as(declaration.type()));
    }

    private <R> R reporting(Supplier<R> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            context.onThrow().accept(e);
            throw e;
        }
    }
}
