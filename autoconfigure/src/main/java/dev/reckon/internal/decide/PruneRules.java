package dev.reckon.internal.decide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.Pruning;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides on the children that exist and that a pass has not declared. One goes only if the pass meant to leave it out,
 * nothing that replaces it is still on its way, and the {@link Gate} lets it.
 */
public final class PruneRules {
    /** Why a child that is no longer declared stays for now. */
    public enum Doubt implements Reason.Code {
        FAILED("a call on the pass threw, so the reconciler may not have got as far as declaring it"),
        UNFIT("a list that the pass read left out %s, which does not fit its class. Correct that object or the class"),
        NOT_ASKED("the pass did not call prune(). Call pass.prune() after the last declaration to let it go"),
        SUCCESSOR_FAILED("%s has failed, and may have been meant to replace it"),
        SUCCESSOR_MISSING("%s is not created yet, and may be meant to replace it"),
        SUCCESSOR_NOT_READY("%s is not ready yet, and may be meant to replace it"),
        USER_HELD("%s came after it, and is held back"),
        USER_ROLLING_OUT("%s came after it, and has not finished rolling out"),
        USER_KEPT("%s came after it, and is kept"),

        // The rest are signs that the pass returned early. A call of prune() overrides them.
        WAITS("the pass waits for %s"),
        CHANGED_SPEC("the spec changed during the pass, which may have returned early"),
        IDLE("the last pass did nothing, although the spec had not changed"),
        LOOKED("the pass looked at %s, which is not ready, and may have returned early"),
        REQUEUED("the pass called requeueAfter and left out %s, so it may have returned early. It goes after"
                + " reckon.prune-delay unless a pass declares it. To avoid the guess, use Pruning.EXPLICIT");

        private final String clause;

        Doubt(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    private final Gate gate;
    private final PassFacts pass;
    private final List<Declared> declared;

    public PruneRules(Gate gate, PassFacts pass, List<Declared> declared) {
        this.gate = gate;
        this.pass = pass;
        this.declared = declared;
    }

    /** Returns whether nothing suggests that the pass ended before its last declaration. */
    public boolean isComplete() {
        return veto() == null && suspicion() == null;
    }

    /** As {@link #isComplete}, whatever the pass's lists have left out. */
    public boolean ranToItsEnd() {
        return new PruneRules(gate, pass.withoutUnfit(), declared).isComplete();
    }

    /**
     * Returns a decision for each leftover, in the order in which they are to be carried out.
     *
     * @param undeclared the existing children that the pass has not declared. Those made by {@code create} are never
     *     pruned, and get a decision only if their owner reference has to go.
     * @param overdue those that have been left out for longer than {@code reckon.prune-delay}
     */
    public Map<ObjectKey, Decision> decide(List<Existing> undeclared, Set<ObjectKey> overdue) {
        return decide(undeclared, overdue, Map.of());
    }

    /** As {@link #decide(List, Set)}, with the former members of rolls, and why its roll holds each back if it does. */
    public Map<ObjectKey, Decision> decide(
            List<Existing> undeclared, Set<ObjectKey> overdue, Map<ObjectKey, Optional<Reason>> rolling) {
        List<Existing> all = new ArrayList<>(undeclared);
        declared.stream().map(Declared::existing).filter(Objects::nonNull).forEach(all::add);
        Dependencies dependencies = new Dependencies(all);
        Map<ObjectKey, Decision> decisions = new LinkedHashMap<>();
        List<Existing> leftovers = new ArrayList<>();
        for (Existing child :
                undeclared.stream().sorted(dependencies.highestFirst()).toList()) {
            if (child.placement().retain() && child.referenced() && !child.deleting()) {
                decisions.put(child.key(), RemovalOrder.release(child, Gate.Rule.KEPT.of()));
            } else if (child.placement().wasDeclared()) {
                leftovers.add(child);
                decisions.put(
                        child.key(),
                        gate.judge(
                                child,
                                new Gate.Request(
                                        Gate.Motive.PRUNED.of(),
                                        child.placement().alwaysPrune(),
                                        false,
                                        dependencies.keptUserOf(child))));
            }
        }
        doubts(leftovers, decisions, dependencies, overdue, rolling)
                .forEach((key, doubt) -> decisions.put(key, new Decision.Hold(doubt)));
        RemovalOrder.sequence(leftovers, dependencies, decisions);
        return decisions;
    }

    /** Returns the leftovers that the gate would let go and that stay all the same, each with the first reason. */
    private Map<ObjectKey, Reason> doubts(
            List<Existing> leftovers,
            Map<ObjectKey, Decision> judged,
            Dependencies dependencies,
            Set<ObjectKey> overdue,
            Map<ObjectKey, Optional<Reason>> rolling) {
        List<Existing> removable = leftovers.stream()
                .filter(child -> !child.deleting() && judged.get(child.key()) instanceof Decision.Remove)
                .toList();
        Map<ObjectKey, Reason> doubts = new HashMap<>();
        Deque<Existing> staying = new ArrayDeque<>();
        BiConsumer<Existing, Reason> keep = (child, doubt) -> {
            if (!child.deleting()
                    && judged.get(child.key()) instanceof Decision.Remove
                    && doubts.putIfAbsent(child.key(), doubt) == null) {
                staying.add(child);
            }
        };
        Reason veto = veto();
        Reason suspicion = suspicion();
        Reason guess = suspicion != null ? suspicion : requeued(removable, overdue);
        for (Existing old : removable) {
            // A former member of a roll waits for what its roll says. Any other leftover waits for its possible
            // replacement.
            Optional<Reason> held = rolling.getOrDefault(old.key(), Optional.ofNullable(replacementOf(old)));
            Reason doubt = veto != null ? veto : isCautious(old) && guess != null ? guess : held.orElse(null);
            if (doubt != null) {
                keep.accept(old, doubt);
            }
        }
        for (Declared user : declared) {
            Existing state = user.existing();
            if (state != null
                    && (user.held() || user.standing() != Declared.Standing.READY)
                    && !FormatOne.showsAllNeeds(state, user.upToDate())) {
                Doubt doubt = user.held() ? Doubt.USER_HELD : Doubt.USER_ROLLING_OUT;
                dependencies
                        .declaredNeedsOf(state)
                        .filter(this::isCautious)
                        .forEach(need -> keep.accept(need, doubt.of(user.key())));
            }
        }
        leftovers.stream()
                .filter(child -> !child.deleting()
                        && requireNonNull(judged.get(child.key())).reason().is(Gate.Rule.STILL_RUNNING))
                .forEach(staying::add);
        while (!staying.isEmpty()) {
            Existing user = staying.remove();
            dependencies
                    .needsOf(user)
                    .filter(this::isCautious)
                    .forEach(need -> keep.accept(need, Doubt.USER_KEPT.of(user.key())));
        }
        return doubts;
    }

    /** Returns why the pass prunes nothing at all, if that is so. */
    private @Nullable Reason veto() {
        if (pass.failed()) {
            return Doubt.FAILED.of();
        } else if (pass.unfit() != null) {
            return Doubt.UNFIT.of(pass.unfit());
        } else if (pass.saidPrune()) {
            return null;
        } else if (pass.waitingFor() != null) {
            return Doubt.WAITS.of(pass.waitingFor());
        } else if (pass.pruning() == Pruning.EXPLICIT) {
            // If the pass returned because a child is not ready, say that, and do not warn of a missing prune().
            return requireNonNullElse(lookedAtUnready(), Doubt.NOT_ASKED.of());
        }
        return pass.changedSpec() ? Doubt.CHANGED_SPEC.of() : null;
    }

    /** Returns why the pass may have returned early, if it does not say whether it has. */
    private @Nullable Reason suspicion() {
        if (pass.pruning() == Pruning.EXPLICIT) {
            return null;
        }
        return pass.idle() ? Doubt.IDLE.of() : lookedAtUnready();
    }

    private @Nullable Reason lookedAtUnready() {
        return declared.stream()
                .filter(child -> child.lookedAt() && child.standing() != Declared.Standing.READY)
                .map(child -> Doubt.LOOKED.of(child.key()))
                .findFirst()
                .orElse(null);
    }

    /**
     * Returns why all leftovers stay after a pass that called {@code requeueAfter}, if one of them runs Pods. The
     * others stay too, because its Service or its ConfigMap may be among them.
     */
    private @Nullable Reason requeued(List<Existing> removable, Set<ObjectKey> overdue) {
        return pass.pruning() == Pruning.EXPLICIT || !pass.requeued()
                ? null
                : removable.stream()
                        .filter(child ->
                                child.stake().runsPods() && isCautious(child) && !overdue.contains(child.key()))
                        .map(child -> Doubt.REQUEUED.of(child.key()))
                        .findFirst()
                        .orElse(null);
    }

    /** Returns why a declared child that has not got far enough may be the replacement of a leftover, if one may. */
    private @Nullable Reason replacementOf(Existing old) {
        for (Declared child : declared) {
            ObjectKey key = child.key();
            Existing state = child.existing();
            boolean near = key.namespace().isEmpty()
                    || old.key().namespace().isEmpty()
                    || key.namespace().equals(old.key().namespace());
            boolean alike = isCautious(old)
                    && key.kind().equals(old.key().kind())
                    && key.group().equals(old.key().group());
            Doubt doubt = switch (child.standing()) {
                case READY -> null;
                // A child that the server refused may replace a leftover of any kind in its namespace. One that was
                // created and then failed is only taken to replace its own kind.
                case REFUSED -> near ? Doubt.SUCCESSOR_FAILED : null;
                case FAILED -> near && alike ? Doubt.SUCCESSOR_FAILED : null;
                case NOT_READY -> {
                    if (state == null) {
                        yield alike ? Doubt.SUCCESSOR_MISSING : null;
                    }
                    // Creation times have whole seconds. Within one second, only the flag successor shows which is the
                    // newer.
                    boolean younger = child.successor() || state.createdAt().compareTo(old.createdAt()) > 0;
                    yield pass.pruning() == Pruning.EXPLICIT && near && alike && younger
                            ? Doubt.SUCCESSOR_NOT_READY
                            : null;
                }
            };
            if (doubt != null) {
                return doubt.of(key);
            }
        }
        return null;
    }

    /**
     * Returns whether guesses may keep a child. With inferred pruning, the option {@code PRUNE} turns them off, as the
     * reconciler has no other way to do that.
     */
    private boolean isCautious(Existing child) {
        return pass.pruning() == Pruning.EXPLICIT || !child.placement().alwaysPrune();
    }
}
