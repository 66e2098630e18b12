package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Roll;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.RollRules;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One roll of a pass. It gathers the facts for {@link RollRules}, asks the hooks, and has the executor act. */
final class DeclaredRoll implements Roll {
    /** Carries what a hook threw through code that throws no checked exception. */
    static final class HookFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        HookFailed(Exception cause) {
            super(cause);
        }
    }

    private record Declared(DeclaredChild<V1Pod> child, JsonObject body, String revision) {}

    private final String group;
    private final PassScope scope;
    private final ChildSet set;
    private final ChildExecutor executor;
    private final Ownership ownership;
    private final Map<ObjectKey, Declared> declared = new LinkedHashMap<>();
    private final Map<ObjectKey, Optional<Reason>> leaving = new HashMap<>();
    private @Nullable String last;
    private Hook beforeStop = member -> true;
    private Hook beforeRemoval = member -> true;
    private boolean polls;
    private @Nullable ObjectKey released;

    DeclaredRoll(String group, PassScope scope, ChildSet set, ChildExecutor executor, Ownership ownership) {
        this.group = group;
        this.scope = scope;
        this.set = set;
        this.executor = executor;
        this.ownership = ownership;
    }

    @Override
    public Roll last(@Nullable String member) {
        last = member;
        return this;
    }

    @Override
    public Roll beforeStop(Hook hook) {
        beforeStop = requireNonNull(hook);
        return this;
    }

    @Override
    public Roll beforeRemoval(Hook hook) {
        beforeRemoval = requireNonNull(hook);
        return this;
    }

    @Override
    public List<Child<V1Pod>> members() {
        return declared.values().stream().<Child<V1Pod>>map(Declared::child).toList();
    }

    /** Returns whether it waits for something that no watch reports. */
    boolean polls() {
        return polls;
    }

    /** Returns the former member that this pass has let go, if there is one. */
    @Nullable
    ObjectKey released() {
        return released;
    }

    /** Creates or mends a member at once, so that a reconciler which fails later still gets its Pods back. */
    void declare(Declaration<V1Pod> declaration, String restartDigest) {
        DeclaredChild<V1Pod> child = set.enlist(declaration);
        JsonObject body = declaration.build(scope.lent(), true);
        String revision =
                Long.toHexString(Digest.combine(Digest.of(Trees.object(body, "spec")), Digest.of(restartDigest)));
        Declared member = new Declared(child, body, revision);
        declared.put(child.key, member);
        StoredObject pod = stateOf(child.key, false);
        if (pod != null && !pod.isDeleting() && isOutdated(member, pod)) {
            // A label may name the leader for a Service, and cannot wait for the Pod's turn.
            StoredObject labelled = executor.label(pod, Trees.object(body, "metadata", "labels"));
            child.settle(new Decision.Hold(Why.AWAITS_TURN.of(RollRules.Wait.UNDECIDED.of())), labelled, true);
        } else {
            settle(member);
        }
    }

    /**
     * Takes the next step. A former member is only released here, and the pruning removes it.
     *
     * @param former the Pods of this roll that are not declared
     * @param removable those of them that the pruning would let go
     */
    void advance(List<StoredObject> former, Set<ObjectKey> removable) {
        RollRules rules = rules(former, removable, false);
        if (scope.effects() == Effects.SKIP) {
            // No Pod really stops, so each is taken to come back, and all take their turns at once.
            rules.due().forEach(member -> conclude(member, prepare(member)));
            return;
        } else if (!rules.due().isEmpty() && rules.obstacle(rules.due().get(0)) == null) {
            RollRules.Member next = rules.due().get(0);
            Reason wait = prepare(next);
            if (wait == null) {
                // A hook takes time, and a watch can be behind.
                RollRules live = rules(former, removable, true);
                wait = live.due().indexOf(next) == 0 && live.obstacle(next) == null
                        ? null
                        : RollRules.Wait.UNDECIDED.of();
                polls |= wait != null;
            }
            conclude(next, wait);
            released = wait == null && next.wish() == RollRules.Wish.REMOVE ? next.key() : null;
            rules = rules(former, removable, false);
            // Our own writes cause no pass, and a Pod that goes at once leaves no other event.
            polls |= wait == null
                    && (next.wish() == RollRules.Wish.REMOVE || !rules.due().contains(next));
        }
        for (RollRules.Member member : rules.due()) {
            Reason wait = rules.obstacle(member);
            if (wait != null) {
                conclude(member, wait);
            }
        }
        if (scope.restarts().isQueued()) {
            // They all wait for the same place, and the primary stays ready meanwhile.
            declared.values().stream()
                    .map(Declared::child)
                    .filter(child -> child.is(Why.AWAITS_TURN::equals))
                    .forEach(child -> child.settle(new Decision.Hold(Why.RESTART_QUEUED.of()), child.state(), true));
        }
    }

    /** Returns why a former member stays, or nothing if it may go. */
    Optional<Reason> holdOn(ObjectKey pod) {
        return leaving.getOrDefault(pod, Optional.of(RollRules.Wait.UNDECIDED.of()));
    }

    /** Stops a Pod that is due, unless there is a reason to wait. */
    private void conclude(RollRules.Member member, @Nullable Reason wait) {
        Declared staying = declared.get(member.key());
        if (staying == null) {
            leaving.put(member.key(), Optional.ofNullable(wait));
        } else if (wait == null) {
            replace(member, staying);
        } else {
            Decision held = wait.is(Why.REFUSED)
                    ? new Decision.Refuse(wait, ApplyMemo.REFUSAL_STANDS)
                    : new Decision.Hold(Why.AWAITS_TURN.of(wait));
            staying.child().settle(held, staying.child().state(), true);
        }
    }

    /** Returns what keeps a Pod whose turn has come from being stopped, or null. */
    private @Nullable Reason prepare(RollRules.Member member) {
        Declared staying = declared.get(member.key());
        boolean healthy = member.health().isServing();
        if (staying != null) {
            Reason lost = whyItCouldNotReturn(staying);
            if (lost != null) {
                return lost;
            } else if (healthy && !scope.restarts().mayRestart()) {
                return Why.RESTART_QUEUED.of();
            }
        }
        StoredObject pod = stateOf(member.key(), false);
        if (scope.effects() == Effects.SKIP || pod == null) {
            return null;
        } else if (healthy && !agrees(beforeStop, pod)) {
            return RollRules.Wait.HOOK.of("beforeStop");
        }
        return staying == null && !agrees(beforeRemoval, pod) ? RollRules.Wait.HOOK.of("beforeRemoval") : null;
    }

    private @Nullable Reason whyItCouldNotReturn(Declared member) {
        DeclaredChild<V1Pod> child = member.child();
        ObjectKey need = child.wanted().firstUnreadyNeed();
        if (need != null) {
            return RollRules.Wait.NEED_NOT_READY.of(need);
        }
        ApiFailure refusal =
                scope.writer().tryCreate(child.kind, child.ref, member.body().deepCopy());
        // A quota still counts the Pod that is to go.
        return refusal == null || refusal.explanation().contains("exceeded quota")
                ? null
                : Why.REFUSED.of("it is not stopped, because the API server would refuse its replacement: "
                        + refusal.explanation());
    }

    private boolean agrees(Hook hook, StoredObject pod) {
        scope.guard().checkCurrent();
        try {
            boolean agreed = hook.prepare(pod.as(V1Pod.class));
            polls |= !agreed;
            return agreed;
        } catch (Exception e) {
            throw new HookFailed(e);
        }
    }

    private void replace(RollRules.Member member, Declared staying) {
        StoredObject pod = stateOf(member.key(), false);
        Decision held = pod == null ? null : executor.replace(RollRules.replace(member, new Existing(pod)));
        if (held == null) {
            settle(staying);
        } else {
            staying.child().settle(held, pod, true);
        }
    }

    private void settle(Declared member) {
        set.settle(
                member.child(),
                () -> member.body().deepCopy(),
                Map.of(Marks.ROLL, group, Marks.REVISION, member.revision()));
    }

    private RollRules rules(List<StoredObject> former, Set<ObjectKey> removable, boolean live) {
        List<RollRules.Member> members = new ArrayList<>();
        declared.forEach((key, member) -> {
            StoredObject pod = stateOf(key, live);
            RollRules.Health health = RollRules.healthOf(pod);
            members.add(new RollRules.Member(
                    key,
                    pod != null && isOutdated(member, pod) ? RollRules.Wish.REPLACE : RollRules.Wish.KEEP,
                    health == RollRules.Health.READY && member.child().failsItsOwnTest()
                            ? RollRules.Health.UNSETTLED
                            : health));
        });
        for (StoredObject pod : former) {
            RollRules.Health health = RollRules.healthOf(stateOf(pod.key(), live));
            // One that may not go yet still counts among the others, and is never due.
            members.add(
                    removable.contains(pod.key())
                            ? new RollRules.Member(pod.key(), RollRules.Wish.REMOVE, health)
                            : new RollRules.Member(
                                    pod.key(),
                                    RollRules.Wish.KEEP,
                                    health == RollRules.Health.FAILED ? RollRules.Health.NOT_READY : health));
        }
        return new RollRules(members, last);
    }

    private @Nullable StoredObject stateOf(ObjectKey pod, boolean live) {
        KindId kind = KindId.of(V1Pod.class);
        StoredObject state = live
                ? scope.cluster().caches().readLive(kind, pod.ref())
                : scope.reads().holderOf(kind, pod.ref());
        return state != null && ownership.isOurs(state) ? state : null;
    }

    private static boolean isOutdated(Declared member, StoredObject pod) {
        return !member.revision().equals(pod.annotations().get(Marks.REVISION));
    }
}
