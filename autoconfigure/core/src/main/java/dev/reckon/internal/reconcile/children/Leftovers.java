package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Declared;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.PassFacts;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.PruneRules;
import dev.reckon.internal.decide.PruneRules.Doubt;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.RemovalOrder;
import dev.reckon.internal.decide.RollRules;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prunes the children that a pass has not declared, and says what those that stay mean for the primary. */
public final class Leftovers {
    static final Duration EVICTION_RETRY = Duration.ofSeconds(5);
    // The reconciler's author has to hear of these, because no further event ends them.
    private static final Set<Reason.Code> WARNED_OF = Set.of(Doubt.UNFIT, Doubt.NOT_ASKED);

    /**
     * What has to be known of earlier passes.
     *
     * @param successors the children that were created by a pass which left out another of their kind
     * @param warning the last that was raised, so that it is not raised by every pass
     */
    public record Memo(Set<ObjectKey> successors, String warning) {
        static final Memo NONE = new Memo(Set.of(), "");
    }

    /**
     * What pruning has left open.
     *
     * @param obstacle why the primary is not ready; null if the leftovers do not keep it from that
     * @param lookAgain when another pass is due, if one is
     */
    public record Result(
            @Nullable String obstacle, @Nullable Duration lookAgain) {
        static final Result NONE = new Result(null, null);
    }

    private final Ref primary;
    private final ChildFinder finder;
    private final ChildExecutor executor;
    private final JobRuns jobs;
    private final Announcer announcer;

    private final Set<ObjectKey> successors;
    private final boolean expectsPrune;
    private String warning;

    private Map<StoredObject, Decision> decisions = Map.of();

    Leftovers(PassScope scope, ChildFinder finder, ChildExecutor executor, JobRuns jobs, Memo previous) {
        this.primary = scope.primary().current().ref();
        this.announcer = scope.announcer();

        this.expectsPrune = scope.reads().feeds().spec().expectsPrune();
        this.finder = finder;
        this.executor = executor;
        this.jobs = jobs;

        this.successors = new HashSet<>(previous.successors());
        this.warning = previous.warning();
    }

    Memo memo() {
        Memo memo = new Memo(Set.copyOf(successors), warning);
        return memo.equals(Memo.NONE) ? Memo.NONE : memo;
    }

    /** Returns the last decision on each undeclared child that the rules have looked at. */
    Map<StoredObject, Decision> decisions() {
        return decisions;
    }

    /** Takes in that the pass has declared a child, and perhaps created it. */
    void declared(ObjectKey child, boolean created) {

        if (created) {
            successors.add(child);
        }
    }

    Result prune(PassFacts pass, Map<ObjectKey, DeclaredChild<?>> declared, Rolls rolls) {
        Supplier<List<StoredObject>> undeclared =
                () -> finder.all(child -> !declared.containsKey(child.key()) && isOfNote(child));
        List<StoredObject> found = undeclared.get();
        successors.removeIf(key -> found.stream().noneMatch(old -> old.kind().is(key.group(), key.kind()))
                || (declared.get(key) != null && declared.get(key).isSettled()));

        List<Declared> facts = new ArrayList<>();
        for (DeclaredChild<?> child : declared.values()) {
            StoredObject state = found.isEmpty() ? null : child.state();
            facts.add(
                    child.declared(state == null ? null : Existing.of(state, primary), successors.contains(child.key)));
        }
        PruneRules rules = new PruneRules(Gate.STANDARD, pass, facts);

        rolls.advance(
                found,
                holds -> decide(found, children -> rules.decide(children, holds)).entrySet().stream()
                        .filter(each -> each.getValue() instanceof Decision.Remove)
                        .map(each -> each.getKey().key())
                        .collect(Collectors.toSet()),
                !pass.failed() && !pass.changedSpec());
        if (found.isEmpty()) {
            jobs.noteUndeclared(declared.keySet(), found);
        } else {
            decisions = executor.remove(() -> {
                // On the very states that the rules see, since a Job may end at any moment and is then pruned.
                List<StoredObject> left = undeclared.get();
                jobs.noteUndeclared(declared.keySet(), left);
                return decide(left, children -> rules.decide(children, rolls.holdsAmong(left)));
            });
        }
        if (pass.ranToItsEnd() && pass.unfit() == null) {
            jobs.keepOnly(declared.keySet());
        }

        warn();
        Result result = result(pass);
        // The rolls have left their step to a pass that works from the new spec.
        return pass.changedSpec() && !rolls.isEmpty() ? new Result(result.obstacle(), Duration.ZERO) : result;
    }

    /** Deletes the children of a primary that is being deleted, as far as it can without waiting. */
    void tearDown(ObjectKey owner, BooleanSupplier orphaned) {
        decisions = executor.remove(() -> orphaned.getAsBoolean() ? new HashMap<>() : decideTeardown(owner));
    }

    Map<StoredObject, Decision> decideTeardown(ObjectKey owner) {
        return decide(finder.all(), children -> RemovalOrder.tearDown(Gate.STANDARD, owner, children));
    }

    /** Returns the first undeclared child that was decided on for a reason, if there is one. */
    @Nullable
    StoredObject first(Reason.Code code) {
        for (StoredObject child : decisions.keySet()) {
            if (reason(child).is(code)) {
                return child;
            }
        }
        return null;
    }

    private Result result(PassFacts pass) {
        for (StoredObject child : decisions.keySet()) {
            if (reason(child).code() instanceof RollRules.Wait wait && wait != RollRules.Wait.NOT_ITS_TURN) {
                return new Result(describe(child), null);
            }
        }
        StoredObject unasked = first(Doubt.NOT_ASKED);
        if (pass.changedSpec() && expectsPrune && !pass.saidPrune()) {
            return new Result("The pass changed the spec, and returned without calling prune().", Duration.ZERO);
        } else if (unasked != null && pass.requeued()) {
            return new Result(describe(unasked), null);
        }
        for (StoredObject child : decisions.keySet()) {
            Reason reason = reason(child);
            if (reason.is(Doubt.UNFIT) || reason.is(Why.EVICTION_REFUSED)) {
                return new Result(describe(child), reason.is(Doubt.UNFIT) ? null : EVICTION_RETRY);
            }
        }
        return Result.NONE;
    }

    private void warn() {
        String now = decisions.keySet().stream()
                .filter(child -> WARNED_OF.contains(reason(child).code()))
                .findFirst()
                .map(this::describe)
                .orElse("");
        if (!now.isEmpty() && !now.equals(warning)) {
            announcer.event(true, "ChildLeftOut", now);
        }
        warning = now;
    }

    private Map<StoredObject, Decision> decide(
            List<StoredObject> children, Function<List<Existing>, Map<ObjectKey, Decision>> rules) {
        Map<ObjectKey, StoredObject> byKey = new HashMap<>();
        children.forEach(child -> byKey.put(child.key(), child));
        Map<StoredObject, Decision> decided = new LinkedHashMap<>();
        rules.apply(children.stream().map(child -> Existing.of(child, primary)).toList())
                .forEach((key, decision) -> decided.put(requireNonNull(byKey.get(key)), decision));
        return decided;
    }

    private Reason reason(StoredObject child) {
        return requireNonNull(decisions.get(child)).reason();
    }

    private String describe(StoredObject child) {
        return child + " is no longer declared, and is kept because " + reason(child) + ".";
    }

    // The Pods of a pool can be thousands, and the rules have nothing to say on them.
    private static boolean isOfNote(StoredObject child) {
        Placement placement = Placement.storedOn(child);
        return placement.wasDeclared() || placement.retain();
    }
}
