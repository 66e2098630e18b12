package dev.reckon.internal.decide;

import static java.util.Objects.requireNonNull;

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
        NEVER("the reconciler has Pruning.NEVER"),
        WAITS("the pass waits for %s, and did not call prune()"),
        CHILD_NOT_READY("%s is not ready, and the pass did not call prune()"),
        NOT_ASKED("the pass did not call prune(). Call pass.prune() after the last declaration to let it go"),
        SUCCESSOR_FAILED("%s has failed, and may have been meant to replace it"),
        SUCCESSOR_MISSING("%s is not created yet, and may be meant to replace it"),
        SUCCESSOR_NOT_READY("%s is not ready yet, and may be meant to replace it"),
        USER_HELD("%s came after it, and is held back"),
        USER_ROLLING_OUT("%s came after it, and has not finished rolling out"),
        USER_KEPT("%s came after it, and is kept");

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

    /**
     * Returns a decision for each leftover, in the order in which they are to be carried out.
     *
     * @param undeclared the existing children that the pass has not declared. Those made by {@code create} are never
     *     pruned, and get a decision only if their owner reference has to go.
     * @param rolling the former members of rolls, each with why its roll holds it back if it does
     */
    public Map<ObjectKey, Decision> decide(List<Existing> undeclared, Map<ObjectKey, Optional<Reason>> rolling) {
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
        doubts(leftovers, decisions, dependencies, rolling)
                .forEach((key, doubt) -> decisions.put(key, new Decision.Hold(doubt)));
        RemovalOrder.sequence(leftovers, dependencies, decisions);
        return decisions;
    }

    /** Returns the leftovers that the gate would let go and that stay all the same, each with the first reason. */
    private Map<ObjectKey, Reason> doubts(
            List<Existing> leftovers,
            Map<ObjectKey, Decision> judged,
            Dependencies dependencies,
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

        for (Existing old : removable) {
            // A former member of a roll waits for what its roll says. Any other leftover waits for its possible
            // replacement.
            Optional<Reason> held = rolling.getOrDefault(old.key(), Optional.ofNullable(replacementOf(old)));
            Reason doubt = veto != null ? veto : held.orElse(null);
            if (doubt != null) {
                keep.accept(old, doubt);
            }
        }
        for (Declared user : declared) {
            Existing state = user.existing();
            if (state != null && (user.held() || user.standing() != Declared.Standing.READY)) {
                Doubt doubt = user.held() ? Doubt.USER_HELD : Doubt.USER_ROLLING_OUT;
                dependencies.declaredNeedsOf(state).forEach(need -> keep.accept(need, doubt.of(user.key())));
            }
        }
        leftovers.stream()
                .filter(child -> !child.deleting()
                        && requireNonNull(judged.get(child.key())).reason().is(Gate.Rule.STILL_RUNNING))
                .forEach(staying::add);
        while (!staying.isEmpty()) {
            Existing user = staying.remove();
            dependencies.needsOf(user).forEach(need -> keep.accept(need, Doubt.USER_KEPT.of(user.key())));
        }
        return doubts;
    }

    /** Returns why the pass prunes nothing at all, if that is so. */
    private @Nullable Reason veto() {
        if (pass.pruning() == Pruning.NEVER) {
            return Doubt.NEVER.of();
        } else if (pass.failed()) {
            return Doubt.FAILED.of();
        } else if (pass.unfit() != null) {
            return Doubt.UNFIT.of(pass.unfit());
        } else if (pass.saidPrune()) {
            return null;
        } else if (pass.waitingFor() != null) {
            return Doubt.WAITS.of(pass.waitingFor());
        }
        // A reconciler may well return at a child that is not ready, and must not be told that it forgot the call.
        return declared.stream()
                .filter(child -> child.standing() != Declared.Standing.READY)
                .map(child -> Doubt.CHILD_NOT_READY.of(child.key()))
                .findFirst()
                .orElse(Doubt.NOT_ASKED.of());
    }

    /** Returns why a declared child that has not got far enough may be the replacement of a leftover, if one may. */
    private @Nullable Reason replacementOf(Existing old) {
        for (Declared child : declared) {
            ObjectKey key = child.key();
            Existing state = child.existing();
            boolean near = key.namespace().isEmpty()
                    || old.key().namespace().isEmpty()
                    || key.namespace().equals(old.key().namespace());
            boolean alike = key.kind().equals(old.key().kind())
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
                    yield near && alike && younger ? Doubt.SUCCESSOR_NOT_READY : null;
                }
            };
            if (doubt != null) {
                return doubt.of(key);
            }
        }
        return null;
    }
}
