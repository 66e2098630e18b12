package dev.reckon.internal.reconcile.removal;

import dev.reckon.Pruning;
import dev.reckon.Ref;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.BuiltInKinds;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides on the children that exist and that a pass has not declared. One goes only if the pass meant to leave it out,
 * the {@link Gate} lets it, nothing that replaces it is still on its way, and nothing that stays needs it.
 */
public final class PruneRules {
    /** Why a child that is no longer declared stays for now. */
    public enum Doubt implements Reason.Code {
        FAILED("a call on the pass threw, so the reconciler may not have got as far as declaring it"),
        OUTDATED("the spec has changed since the pass began"),
        UNFIT("a list that the pass read left out %s, which does not fit its class. Correct that object or the class"),
        NEVER("the reconciler has Pruning.NEVER"),
        WAITS("the pass waits for %s, and did not call prune()"),
        CHILD_NOT_READY("%s is not ready, and the pass did not call prune()"),
        NOT_ASKED("the pass did not call prune(). Call pass.prune() after the last declaration to let it go"),
        SUCCESSOR_FAILED("%s has failed, and may have been meant to replace it"),
        SUCCESSOR_MISSING("%s is not created yet, and may be meant to replace it"),
        SUCCESSOR_NOT_READY("%s is not ready yet, and may be meant to replace it"),
        SUCCESSOR_UNSEEN("%s has no status yet, and may be meant to replace it"),
        USER_HELD("%s came after it or used it, and is held back"),
        USER_ROLLING_OUT("%s came after it or used it, and has not finished rolling out");

        private final String clause;

        Doubt(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    private final Ref primary;
    private final PassFacts pass;
    private final List<Declared> declared;
    private final Set<String> claimsIn;
    private final OtherClusters others;

    /** @param claimsIn the namespaces in which the primary's StatefulSets have made claims that outlast them */
    public PruneRules(
            Ref primary, PassFacts pass, List<Declared> declared, Set<String> claimsIn, OtherClusters others) {
        this.others = others;
        this.primary = primary;
        this.pass = pass;
        this.declared = declared;
        this.claimsIn = claimsIn;
    }

    /**
     * Returns a decision for each leftover.
     *
     * @param undeclared the existing children that the pass has not declared. Those made by {@code create} are never
     *     pruned, and only keep what they need.
     * @param rolling the former members of rolls, each with why its roll holds it back if it does
     */
    public List<Removal> decide(List<Existing> undeclared, Map<ObjectKey, Optional<Reason>> rolling) {
        List<Existing> all = new ArrayList<>(undeclared);
        declared.stream().map(Declared::existing).filter(Objects::nonNull).forEach(all::add);
        Dependencies dependencies = new Dependencies(all, primary);
        List<Existing> leftovers = undeclared.stream()
                .filter(child -> child.placement().wasDeclared())
                .toList();
        List<Existing> candidates =
                leftovers.stream().filter(child -> !child.state().isDeleting()).toList();
        Survivors survivors = new Survivors(dependencies, candidates);
        Reason veto = veto();
        for (Existing child : candidates) {
            Decision judged = Gate.judge(child, Gate.Motive.PRUNED.of());
            if (veto != null || judged instanceof Decision.Hold) {
                survivors.keep(child, veto != null ? veto : judged.reason());
            }
        }
        declared.forEach(user -> keepNeedsOf(user, dependencies, survivors));
        undeclared.stream()
                .filter(child -> !child.placement().wasDeclared())
                .forEach(user -> survivors.keepNeedsOf(user, Survivors.Rule.NEEDED.of(user.key())));
        survivors.follow();
        survivors.keepOnceForClaims(claimsIn);
        survivors.keepFor(others, candidates);
        List<Declared> unsettled = declared.stream()
                .filter(child -> child.standing() != Declared.Standing.READY || isUnseen(child.existing()))
                .toList();
        for (Existing old : candidates) {
            Optional<Reason> held = rolling.getOrDefault(old.key(), Optional.empty());
            // Within a roll, its own rules say who goes when. So a former member waits only for workloads outside it,
            // and only while it serves.
            String roll = old.saysReady() ? Workloads.rollOf(old.state()) : null;
            List<Declared> successors = !rolling.containsKey(old.key())
                    ? unsettled
                    : unsettled.stream()
                            .filter(child ->
                                    roll != null && !roll.equals(child.roll()) && mayServeInstead(child.key(), old))
                            .toList();
            replacementOf(old, successors).or(() -> held).ifPresent(doubt -> survivors.keep(old, doubt));
        }
        survivors.follow();
        List<Removal> removals = new ArrayList<>();
        for (Existing child : leftovers) {
            Reason stays = child.state().isDeleting() ? Removal.Wait.GOING.of() : survivors.reasonFor(child.key());
            Set<ObjectKey> needs = dependencies.needsOf(child);
            removals.add(new Removal(
                    child,
                    stays != null ? new Decision.Hold(stays) : Gate.judge(child, Gate.Motive.PRUNED.of()),
                    dependencies.rank(child),
                    other -> needs.contains(other) && dependencies.mayWaitFor(other, child)));
        }
        removals.sort(Removal.ORDER);
        return removals;
    }

    /** Returns why the pass prunes nothing at all, if that is so. */
    public @Nullable Reason veto() {
        if (pass.pruning() == Pruning.NEVER) {
            return Doubt.NEVER.of();
        } else if (pass.failed()) {
            return Doubt.FAILED.of();
        } else if (pass.outdated()) {
            return Doubt.OUTDATED.of();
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

    private static void keepNeedsOf(Declared user, Dependencies dependencies, Survivors survivors) {
        Existing state = user.existing();
        if (state == null) {
            return;
        }
        Reason unsettled = (user.held() ? Doubt.USER_HELD : Doubt.USER_ROLLING_OUT).of(user.key());
        boolean outdated = user.held() || user.standing() == Declared.Standing.REFUSED;
        survivors.keepNeedsOf(state, outdated ? unsettled : Survivors.Rule.NEEDED.of(user.key()));
        if (user.held() || user.standing() != Declared.Standing.READY || state.hasOldPods()) {
            survivors.keepAll(dependencies.declaredNeedsOf(state), unsettled);
        }
    }

    /** Returns why a declared child that has not got far enough may be the replacement of a leftover, if one may. */
    private static Optional<Reason> replacementOf(Existing old, List<Declared> unsettled) {
        if (old.stake() == Stake.GRANT) {
            return Optional.empty();
        }
        for (Declared child : unsettled) {
            Doubt doubt = doubtFrom(child, old);
            if (doubt != null) {
                return Optional.of(doubt.of(child.key()));
            }
        }
        return Optional.empty();
    }

    private static @Nullable Doubt doubtFrom(Declared child, Existing old) {
        ObjectKey key = child.key();
        Existing state = child.existing();
        boolean near = isNear(key, old.key());
        boolean sameKind = old.state().kind().is(key.group(), key.kind());

        // Creation times have whole seconds. Within one second, only the flag successor shows which is the newer.
        boolean newer = state == null || child.successor() || state.state().isNewerThan(old.state());
        boolean succeeds = newer && ((near && sameKind) || mayServeInstead(key, old));
        return switch (child.standing()) {
            // Nothing shows what these would have become, so they may replace a leftover of any kind.
            case MISPLACED -> Doubt.SUCCESSOR_FAILED;
            case REFUSED -> near || succeeds ? Doubt.SUCCESSOR_FAILED : null;
            case FAILED -> succeeds || (near && sameKind) ? Doubt.SUCCESSOR_FAILED : null;
            case NOT_READY ->
                state == null
                        ? (sameKind || succeeds ? Doubt.SUCCESSOR_MISSING : null)
                        : succeeds ? Doubt.SUCCESSOR_NOT_READY : null;
            // Many kinds never get a status, so it is awaited only where the leftover shows that one is to come.
            case READY ->
                succeeds && old.hasStatus() && (sameKind || (state != null && state.isWorkload()))
                        ? Doubt.SUCCESSOR_UNSEEN
                        : null;
        };
    }

    private static boolean isNear(ObjectKey one, ObjectKey other) {
        return one.namespace().isEmpty()
                || other.namespace().isEmpty()
                || one.namespace().equals(other.namespace());
    }

    private static boolean mayServeInstead(ObjectKey child, Existing old) {
        return old.isWorkload()
                && (Workloads.serves(child) || (isNear(child, old.key()) && !BuiltInKinds.hasGroup(child.group())));
    }

    /** Returns whether a child counts as ready only because no controller has said anything of it. */
    private static boolean isUnseen(@Nullable Existing child) {
        return child != null && !child.state().kind().isBuiltIn() && !child.hasStatus();
    }
}
