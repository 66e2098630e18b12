package dev.reckon.internal.reconcile.removal;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Pruning;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.ChildExecutor;
import dev.reckon.internal.reconcile.children.ChildFinder;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.inventory.Inventory;
import dev.reckon.internal.reconcile.removal.PruneRules.Doubt;
import dev.reckon.internal.reconcile.roll.RollRules;
import dev.reckon.internal.reconcile.roll.Rolls;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prunes the children that a pass has not declared, and says what those that stay mean for the primary. */
public final class Leftovers {
    public static final Duration EVICTION_RETRY = Duration.ofSeconds(5);

    private static final String LEFT_OUT = "ChildLeftOut";
    private static final int MOST_EXPLAINED = 3;
    // Enough to pull a large image, or for a controller to remove its finalizer.
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /**
     * What has to be known of earlier passes.
     *
     * @param successors the children that were created by a pass which left out another
     * @param warning the last that was raised, so that it is not raised by every pass
     */
    public record Memo(Set<ObjectKey> successors, String warning) {
        public static final Memo NONE = new Memo(Set.of(), "");
    }

    /**
     * What pruning has left open.
     *
     * @param obstacle why the primary is not ready; null if the leftovers do not keep it from that
     * @param lookAgain when another pass is due, if one is
     */
    public record Result(
            @Nullable String obstacle, @Nullable Duration lookAgain) {
        /** Returns the first obstacle of the two, and the earlier time. */
        public Result and(@Nullable String other, @Nullable Duration time) {
            return new Result(
                    obstacle != null ? obstacle : other,
                    lookAgain == null || (time != null && time.compareTo(lookAgain) < 0) ? time : lookAgain);
        }
    }

    private final OperatorSpec spec;
    private final Clocks clocks;
    private final ChildFinder finder;
    private final ChildExecutor executor;
    private final Inventory inventory;
    private final Announcer announcer;
    private final Set<ObjectKey> successors;
    private String warning;
    private boolean judged;
    private boolean deleted;
    private Map<StoredObject, Reason> left = Map.of();

    public Leftovers(
            OperatorSpec spec,
            Clocks clocks,
            ChildFinder finder,
            ChildExecutor executor,
            Inventory inventory,
            Announcer announcer,
            Memo previous) {
        this.spec = spec;
        this.clocks = clocks;
        this.announcer = announcer;
        this.finder = finder;
        this.executor = executor;
        this.inventory = inventory;
        this.successors = new HashSet<>(previous.successors());
        this.warning = previous.warning();
    }

    public Memo memo() {
        Memo memo = new Memo(Set.copyOf(successors), warning);
        return memo.equals(Memo.NONE) ? Memo.NONE : memo;
    }

    /** Returns the undeclared children that the rules have looked at and that are still there, each with why. */
    public Map<StoredObject, Reason> left() {
        return left;
    }

    public boolean hasDeleted() {
        return deleted;
    }

    /** Takes in that the pass has created a declared child. */
    public void created(ObjectKey child) {
        successors.add(child);
    }

    /**
     * Lets the rolls take their steps, and deletes what the rules let go.
     *
     * @param outside a sentence for each thing outside the cluster that the pass has left out
     */
    public Result prune(
            PassFacts pass,
            Map<ObjectKey, DeclaredChild<?>> declared,
            Rolls rolls,
            OtherClusters others,
            List<String> outside) {
        List<StoredObject> found = undeclared(declared);
        boolean any = found.stream().anyMatch(child -> Placement.storedOn(child).wasDeclared());
        List<Declared> facts = new ArrayList<>();
        for (DeclaredChild<?> child : declared.values()) {
            StoredObject state = any ? child.state() : null;
            facts.add(child.declared(
                    state == null ? null : new Existing(state),
                    successors.contains(child.key),
                    any ? rolls.groupOf(child.key) : null));
            if (state != null && child.isSettled() && (state.kind().isBuiltIn() || state.statusDigest() != 0)) {
                successors.remove(child.key);
            }
        }
        successors.removeIf(key -> !any);
        PruneRules rules = new PruneRules(
                announcer.primary().ref(), pass, facts, any ? inventory.once().claimsIn() : Set.of(), others);
        rolls.advance(
                found,
                holds -> rules.decide(existing(found), holds).stream()
                        .filter(Removal::goes)
                        .map(each -> each.child().key())
                        .collect(Collectors.toSet()),
                pass,
                rules.veto() == null);
        if (any) {
            left = executor.carryOut(() -> {
                // On the very states that the rules see, since a Job may end at any moment and is then pruned.
                List<StoredObject> now = undeclared(declared);
                inventory.jobs().noteUndeclared(declared.keySet(), now);
                return rules.decide(existing(now), rolls.holdsAmong(now));
            });
            deleted = found.stream()
                            .filter(child -> Placement.storedOn(child).wasDeclared())
                            .count()
                    > left.size();
        } else {
            inventory.jobs().noteUndeclared(declared.keySet(), found);
        }
        Reason veto = rules.veto();
        if (pass.isWhole()) {
            inventory.tidy(declared.keySet());
        }
        // A pass that may not have got as far as its declarations says nothing of what is left over.
        boolean askedForAll = pass.askedForAll(spec.expectsPrune());
        if (veto == null || veto.is(Doubt.NEVER) || (any ? isForTheAuthor(veto) : askedForAll || outside.isEmpty())) {
            warn(askedForAll && pass.pruning() != Pruning.NEVER ? outside : List.of());
        }
        Result result = result(pass)
                .and(
                        null,
                        left.keySet().stream()
                                .flatMap(child -> patienceWith(child).stream())
                                .filter(time -> !time.isNegative())
                                .min(Comparator.naturalOrder())
                                .map(time -> time.plusSeconds(1))
                                .orElse(null));

        // The rolls and the pruning have left their steps to a pass that works from the new spec.
        return (pass.changedSpec() && !rolls.isEmpty()) || (pass.outdated() && any)
                ? new Result(result.obstacle(), Duration.ZERO)
                : result;
    }

    /** Returns the condition that names what will not go by itself, or nothing if the pass ended too early to know. */
    public Optional<WantedCondition> condition() {
        String type = spec.conditionBeside("Leftovers");
        return !judged
                ? Optional.empty()
                : Optional.of(
                        warning.isEmpty()
                                ? WantedCondition.absent(type, LEFT_OUT)
                                : new WantedCondition(type, true, LEFT_OUT, warning));
    }

    /** Returns the first undeclared child that is still there for a reason, if there is one. */
    @Nullable
    public StoredObject first(Reason.Code code) {
        return left.keySet().stream()
                .filter(child -> requireNonNull(left.get(child)).is(code))
                .findFirst()
                .orElse(null);
    }

    private List<StoredObject> undeclared(Map<ObjectKey, DeclaredChild<?>> declared) {
        return finder.all(child -> !declared.containsKey(child.key()));
    }

    private Result result(PassFacts pass) {
        for (Map.Entry<StoredObject, Reason> each : left.entrySet()) {
            if (each.getValue().code() instanceof RollRules.Wait wait && wait != RollRules.Wait.NOT_ITS_TURN) {
                return new Result(describe(each.getKey()), null);
            }
        }
        StoredObject unasked = first(Doubt.NOT_ASKED);
        if (pass.changedSpec() && spec.expectsPrune() && !pass.saidPrune()) {
            return new Result("The pass changed the spec, and returned without calling prune().", Duration.ZERO);
        } else if (unasked != null && pass.requeued()) {
            return new Result(describe(unasked), null);
        }
        for (Reason.Code code : List.of(Why.EVICTION_REFUSED, Doubt.UNFIT, Doubt.SUCCESSOR_UNSEEN)) {
            StoredObject child = first(code);
            if (child != null) {
                return new Result(describe(child), code == Why.EVICTION_REFUSED ? EVICTION_RETRY : null);
            }
        }
        return new Result(null, inventory.kinds().obstacle() == null ? null : EVICTION_RETRY);
    }

    private void warn(List<String> outside) {
        List<StoredObject> stuck = left.keySet().stream()
                .filter(child -> Survivors.isLasting(requireNonNull(left.get(child)))
                        || isForTheAuthor(requireNonNull(left.get(child)))
                        || patienceWith(child).filter(Duration::isNegative).isPresent())
                // The cause comes before what stays for its sake.
                .sorted(Comparator.comparing(
                        child -> requireNonNull(left.get(child)).code() instanceof Survivors.Rule))
                .toList();
        List<String> lines = stuck.stream()
                .limit(MOST_EXPLAINED)
                .map(this::describe)
                .collect(Collectors.toCollection(ArrayList::new));
        if (stuck.size() > MOST_EXPLAINED) {
            lines.add("Also kept: " + announcer.names(stuck.subList(MOST_EXPLAINED, stuck.size())) + ".");
        }
        Optional.ofNullable(inventory.kinds().obstacle()).ifPresent(lines::add);
        outside.stream().limit(MOST_EXPLAINED).forEach(lines::add);
        String now = announcer.redactor().message(String.join("\n", lines));
        if (!now.isEmpty() && !now.equals(warning)) {
            announcer.event(true, LEFT_OUT, now);
        }
        warning = now;
        judged = true;
    }

    private String describe(StoredObject child) {
        return announcer.nameOf(child) + " is no longer declared, and is kept because " + left.get(child)
                + (child.isDeleting() ? ChildStatus.holders(child) : "") + ".";
    }

    /**
     * Returns the time that a leftover has left before it counts as stuck. A finalizer may never be removed, and a Job
     * that cannot start, as with a misspelt image, never fails.
     */
    private Optional<Duration> patienceWith(StoredObject child) {
        Reason reason = requireNonNull(left.get(child));
        String since = "";
        if (reason.is(Removal.Wait.GOING)) {
            since = child.isDeleting() ? child.metadataText("deletionTimestamp") : clocks.timestamp();
        } else if (reason.is(Gate.Rule.STILL_RUNNING)) {
            JsonObject status = child.tree("status");
            boolean starting = Trees.number(status, 0, "active") > 0 && Trees.number(status, -1, "ready") == 0;
            since = starting ? Trees.text(status, "startTime") : "";
        }
        return since.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Duration.between(clocks.now(), Instant.parse(since).plus(PATIENCE)));
    }

    /** No further event ends these, so the reconciler's author has to hear of them. */
    private static boolean isForTheAuthor(Reason reason) {
        return reason.is(Doubt.UNFIT) || reason.is(Doubt.NOT_ASKED);
    }

    private static List<Existing> existing(List<StoredObject> children) {
        return children.stream().map(Existing::new).toList();
    }
}
