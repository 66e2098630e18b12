package dev.reckon.internal.reconcile.roll;

import static java.util.Objects.requireNonNull;

import dev.reckon.Child;
import dev.reckon.Ref;
import dev.reckon.Roll;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.ChildExecutor;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.record.Notes;
import dev.reckon.internal.reconcile.restarts.RestartTurn;
import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One roll of a pass. It asks {@link RollRules} for the next step, then the hooks, and has the executor act. */
public final class DeclaredRoll implements Roll {
    private static final Duration HOOK_RETRY = Duration.ofSeconds(1);

    /** Carries what a hook threw through code that throws no checked exception. */
    public static final class HookFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        HookFailed(Exception cause) {
            super(cause);
        }
    }

    public final RollMembers members;

    private final Ref primary;
    private final Notes notes;
    private final ObjectWriter writer;
    private final Clocks clocks;
    private final RestartTurn restarts;
    private final Caller caller;
    private final ChildExecutor executor;
    private final RollNote note;
    private final Map<ObjectKey, Optional<Reason>> leaving = new HashMap<>();
    private @Nullable String last;
    private RollRules.Pace pace = RollRules.Pace.DEFAULT;
    private Hook beforeStop = member -> true;
    private @Nullable Hook beforeRemoval;
    private @Nullable Duration lookAgain;
    private @Nullable ObjectKey released;
    private @Nullable ObjectKey going;

    public DeclaredRoll(
            String group, RollMembers members, Site site, RestartTurn restarts, Caller caller, ChildExecutor executor) {
        this.members = members;
        this.primary = site.ownership().owner().ref();
        this.notes = site.notes();
        this.writer = site.writer();
        this.clocks = site.cluster().clocks();
        this.restarts = restarts;
        this.caller = caller;
        this.executor = executor;
        this.note = RollNote.of(group, notes.get(RollNote.id(group, primary)));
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
    public Roll minReady(Duration time) {
        pace = new RollRules.Pace(checked("minReady", time), pace.brokenAfter());
        return this;
    }

    @Override
    public Roll brokenAfter(Duration time) {
        pace = new RollRules.Pace(pace.minReady(), checked("brokenAfter", time));
        return this;
    }

    @Override
    public List<Child<V1Pod>> members() {
        return members.declared().values().stream()
                .<Child<V1Pod>>map(RollMembers.Declared::child)
                .toList();
    }

    /** Returns when it has to be looked at again, if it waits for something that no watch reports. */
    @Nullable
    Duration lookAgain() {
        return lookAgain;
    }

    /**
     * Returns why the primary is not ready although no Pod shows that: a member is on its way out, or has lost its Pod
     * and has yet to leave.
     */
    Optional<String> obstacle() {
        if (released != null || going != null) {
            return Optional.of("Waiting for " + (released != null ? released : going) + ": it is leaving its roll.");
        }
        return absentees()
                .findFirst()
                .map(pod -> pod + " is gone, and has yet to leave its roll: "
                        + holdOn(pod).map(Reason::toString).orElse("") + ".");
    }

    /**
     * Notes the members that {@code beforeRemoval} will have to be asked about. Call it however the pass has ended.
     *
     * @param complete false if the pass may have returned before it got to the hook
     */
    void enrol(List<StoredObject> former, boolean complete) {
        if (beforeRemoval == null && complete) {
            note.members().clear();
        } else if (beforeRemoval != null) {
            former.stream()
                    .filter(pod -> !pod.isDeleting())
                    .forEach(pod -> note.members().putIfAbsent(pod.ref(), RollMembers.claimsOf(pod.tree("spec"))));
            members.declared().forEach((key, member) -> {
                if (member.child().state() != null) {
                    note.members().put(key.ref(), member.claims());
                }
            });
        }
        Set<String> names =
                members.declared().keySet().stream().map(ObjectKey::name).collect(Collectors.toSet());
        note.failures().keySet().retainAll(names);
        note.tests().keySet().retainAll(names);
        members.facts(members::cached, note)
                .forEach(member -> note.observe(member, members.cached(member.key()), clocks.now()));
        storeNote();
    }

    /**
     * Takes the next step. A former member is only released here, and the pruning removes it.
     *
     * @param former the Pods of this roll that are not declared
     * @param removable tells those of them that the pruning would let go
     * @param complete whether the pass has declared all that it wants
     */
    void advance(List<StoredObject> former, Predicate<ObjectKey> removable, boolean complete) {
        Set<ObjectKey> others = Stream.concat(former.stream().map(StoredObject::key), absentees())
                .collect(Collectors.toCollection(TreeSet::new));
        going = former.stream()
                .filter(StoredObject::isDeleting)
                .map(StoredObject::key)
                .findFirst()
                .orElse(null);
        Predicate<ObjectKey> mayLeave = pod -> members.cached(pod) == null ? complete : removable.test(pod);
        RollRules rules = rules(members::cached, others, mayLeave);
        if (caller.outside().isSkipped()) {
            // No Pod really stops, so each is taken to come back, and all take their turns at once.
            rules.due().forEach(member -> conclude(member, prepare(member)));
            return;
        }
        Set<ObjectKey> tried = new HashSet<>();
        for (RollMember member : rules.free()) {
            tried.add(member.key());
            if (stop(member, rules.failuresWith(member), others, mayLeave)) {
                // Our own writes cause no pass, and a Pod that goes at once leaves no other event.
                lookAgain = HOOK_RETRY;
                break;
            } else if (member.health() == RollMember.Health.READY) {
                restarts.stalled(clocks.now().minus(pace.brokenAfter()));
            }
        }
        rules = tried.isEmpty() ? rules : rules(members::cached, others, mayLeave);
        for (RollMember member : rules.due()) {
            Reason wait = rules.obstacle(member);
            if (wait != null
                    && !member.key().equals(released)
                    && !(tried.contains(member.key()) && wait.is(RollRules.Wait.NOT_ITS_TURN))) {
                conclude(member, wait);
            }
        }
        Instant resizeDue = members.resizeDue();
        lookAgain = lookAgain != null ? lookAgain : resizeDue != null ? HOOK_RETRY : rules.nextChange();
        if (restarts.isQueued()) {
            // They all wait for the same place, and the primary stays ready meanwhile.
            members.declared().values().stream()
                    .map(RollMembers.Declared::child)
                    .filter(child -> child.is(Why.AWAITS_TURN::equals))
                    .forEach(child -> child.settle(new Decision.Hold(Why.RESTART_QUEUED.of()), child.state(), true));
        }
    }

    /** Drops the member that has just been let go from the inventory, once the pruning has got rid of its Pod. */
    void afterPruning() {
        StoredObject pod = released == null ? null : members.cached(released);
        if (released != null && (pod == null || pod.isDeleting())) {
            note.members().remove(released.ref());
            storeNote();
        }
    }

    /** Returns why a former member stays, or nothing if it may go. */
    Optional<Reason> holdOn(ObjectKey pod) {
        return leaving.getOrDefault(pod, Optional.of(RollRules.Wait.UNDECIDED.of()));
    }

    /** Adds why the claims of its former members stay. Those of a Pod that still exists stay for that Pod's sake. */
    void holdClaims(Map<ObjectKey, Optional<Reason>> holds) {
        note.holdClaims(
                pod -> {
                    ObjectKey key = ObjectKey.of(RollMembers.POD, pod);
                    return members.declared().containsKey(key) || holdOn(key).isEmpty();
                },
                holds);
    }

    /**
     * Returns the former members whose Pods someone else has deleted. The note is not signed, so it counts only for the
     * roll's own namespaces.
     */
    private Stream<ObjectKey> absentees() {
        Set<String> namespaces = members.declared().keySet().stream()
                .map(ObjectKey::namespace)
                .collect(Collectors.toCollection(HashSet::new));
        namespaces.add(primary.namespace());
        return note.members().keySet().stream()
                .map(pod -> ObjectKey.of(RollMembers.POD, pod))
                .filter(pod -> namespaces.contains(pod.namespace())
                        && !members.declared().containsKey(pod)
                        && members.cached(pod) == null);
    }

    /** Tries to stop a Pod that waits for no other, and returns whether it has. */
    private boolean stop(RollMember member, int failures, Set<ObjectKey> former, Predicate<ObjectKey> mayLeave) {
        Reason wait = prepare(member);
        if (wait == null) {
            // A hook takes time, and a watch can be behind.
            Set<String> namespaces = Stream.concat(former.stream(), members.declared().keySet().stream())
                    .map(ObjectKey::namespace)
                    .collect(Collectors.toSet());
            if (rules(members.live(namespaces), former, mayLeave).free().contains(member)) {
                note.failures().compute(member.key().name(), (name, before) -> failures == 0 ? null : failures);
                storeNote();
            } else {
                wait = RollRules.Wait.UNDECIDED.of();
                lookAgain = HOOK_RETRY;
            }
        }
        conclude(member, wait);
        released = wait == null && member.wish() == RollMember.Wish.REMOVE ? member.key() : null;
        return wait == null
                && (released != null
                        || !rules(members::cached, former, mayLeave).due().contains(member));
    }

    /** Stops a Pod that is due, unless there is a reason to wait. */
    private void conclude(RollMember member, @Nullable Reason wait) {
        RollMembers.Declared staying = members.declared().get(member.key());
        StoredObject pod = members.cached(member.key());
        if (staying == null) {
            leaving.put(member.key(), Optional.ofNullable(wait));
            return;
        }
        Decision held = wait == null
                ? (pod == null ? null : executor.replace(RollRules.replace(member, pod)))
                : wait.is(Why.REFUSED)
                        ? new Decision.Refuse(wait, Duration.ZERO)
                        : new Decision.Hold(
                                (wait.is(RollRules.Wait.BACKOFF) ? Why.KEEPS_FAILING : Why.AWAITS_TURN).of(wait));
        if (held == null) {
            members.settle(staying);
        } else {
            staying.child().settle(held, pod, true);
        }
    }

    /**
     * Returns what keeps a Pod whose turn has come from being stopped, or null. The hooks come last, since they act.
     */
    private @Nullable Reason prepare(RollMember member) {
        RollMembers.Declared staying = members.declared().get(member.key());
        StoredObject pod = members.cached(member.key());
        if (staying != null && pod != null) {
            Reason lost = RollRules.replace(member, pod) instanceof Decision.Refuse refusal
                    ? refusal.reason()
                    : whyItCouldNotReturn(staying, pod);
            if (lost != null) {
                return lost;
            } else if (member.wish() == RollMember.Wish.REPLACE && !restarts.mayRestart()) {
                return Why.RESTART_QUEUED.of();
            }
        }
        if (caller.outside().isSkipped()) {
            return null;
        } else if (pod != null && RollMember.runs(pod) && !agrees(beforeStop, pod.as(V1Pod.class))) {
            return RollRules.Wait.HOOK.of("beforeStop");
        }
        boolean leaves = staying != null
                || beforeRemoval == null
                || agrees(
                        beforeRemoval,
                        pod != null
                                ? pod.as(V1Pod.class)
                                : new V1Pod()
                                        .metadata(new V1ObjectMeta()
                                                .namespace(member.key().namespace())
                                                .name(member.key().name())));
        return leaves ? null : RollRules.Wait.HOOK.of("beforeRemoval");
    }

    private @Nullable Reason whyItCouldNotReturn(RollMembers.Declared member, StoredObject pod) {
        DeclaredChild<V1Pod> child = member.child();
        ObjectKey need = members.firstUnmetNeed(member);
        if (need != null) {
            return RollRules.Wait.NEED_NOT_READY.of(need);
        }
        ApiFailure refusal =
                writer.tryCreate(child.kind, child.ref, member.body().deepCopy());
        if (refusal == null) {
            return null;
        }
        // The server names only the first quota that is exceeded.
        String cause = !Quotas.fitsInPlaceOf(pod, refusal.explanation())
                ? refusal.explanation()
                : Quotas.exceeded(members.quotasIn(child.ref.namespace()), pod, Trees.object(member.body(), "spec"));
        return cause == null
                ? null
                : Why.REFUSED.of("it is not stopped, because the API server would refuse its replacement: " + cause);
    }

    private boolean agrees(Hook hook, V1Pod pod) {
        caller.guard().checkCurrent();
        try {
            boolean agreed = hook.prepare(pod);
            lookAgain = agreed ? lookAgain : HOOK_RETRY;
            return agreed;
        } catch (Exception e) {
            throw new HookFailed(e);
        }
    }

    private RollRules rules(
            Function<ObjectKey, @Nullable StoredObject> pods, Set<ObjectKey> former, Predicate<ObjectKey> mayLeave) {
        List<RollMember> all = members.facts(pods, note);
        for (ObjectKey key : former) {
            RollMember pod = RollMember.of(key, RollMember.Wish.REMOVE, pods.apply(key), true, 0);
            // One that may not go yet still counts among the others, and is never due.
            all.add(
                    mayLeave.test(key)
                            ? pod
                            : new RollMember(
                                    key,
                                    RollMember.Wish.KEEP,
                                    pod.health() == RollMember.Health.FAILED
                                            ? RollMember.Health.NOT_READY
                                            : pod.health(),
                                    Instant.EPOCH,
                                    pod.since(),
                                    0));
        }
        return new RollRules(all, last, pace, clocks.now());
    }

    private void storeNote() {
        note.storeIn(notes, primary);
    }

    private static Duration checked(String name, Duration time) {
        if (time.isNegative() || time.toDays() > 365) {
            throw new TerminalException(name + " was given " + time + ". Give it between zero and a year.");
        }
        return time;
    }
}
