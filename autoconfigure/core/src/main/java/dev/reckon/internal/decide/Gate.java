package dev.reckon.internal.decide;

import dev.reckon.internal.model.ObjectKey;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an object may be deleted or evicted. Every deletion that Reckon itself wants passes through here.
 * {@link Motive} lists the reasons for wanting one, and {@link Rule} what can stop it. A reconciler's own call of
 * {@code delete} does not come here.
 */
public final class Gate {
    public static final Gate STANDARD = new Gate(EnumSet.allOf(Rule.class));

    /** Why Reckon deletes an object. There is no other reason. */
    public enum Motive implements Reason.Code {
        /** A pass has left it out, and {@link PruneRules} finds that the pass meant to. */
        PRUNED("Pruned", "it is no longer declared"),
        /** Its declaration cannot be applied, and the server would accept it as a new object. */
        RECREATED("Recreating", "it has RECREATE, and the API server refuses its update: %s"),
        /** It is a member of a roll, and {@link RollRules} finds that its turn has come. */
        ROLLED("Rolling", "%s"),
        /** It has the name of a declared child, and its owner reference names an earlier primary of this name. */
        LEFT_BEHIND(
                "Recreating",
                "it belongs to a deleted resource of the same name, and only awaits the garbage collector"),
        /** Its primary is being deleted, and not with {@code --cascade=orphan}. */
        TORN_DOWN("TornDown", "%s is being deleted");

        private final String event;
        private final String clause;

        Motive(String event, String clause) {
            this.event = event;
            this.clause = clause;
        }

        /** Returns the reason of the Event that announces the deletion. */
        public String event() {
            return event;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    /** The rules, in the order in which they are tried. The first that applies decides. */
    public enum Rule implements Reason.Code {
        /** {@code RETAIN} and {@code helm.sh/resource-policy: keep} hold against every motive and every option. */
        KEPT("it is marked to be kept"),
        /** A Namespace or a CRD would take a kept child with it, and a claim or volume would never finish going. */
        NEEDED_BY_KEPT("%s is marked to be kept, and cannot do without it"),
        /** A workload that is recreated with the same selector hands its Pods and claims to its replacement. */
        HANDS_OVER("its Pods and claims can stay"),
        /** Data goes with its primary. Before that, it goes only if the child has an option that says so. */
        HOLDS_DATA("it may hold data%s"),
        /** Nothing could make the value of a {@code once} child again. */
        MADE_ONCE("it was declared with once, so it may hold data. Declare it with ChildOption.PRUNE to let it go"),
        /** A Job that is pruned halfway leaves its work half done. */
        STILL_RUNNING("it is a Job that has not ended"),
        /** A running Pod is evicted, so that its disruption budget is kept. */
        EVICTED("it is a running Pod");

        private final String clause;

        Rule(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    /**
     * A wish to delete an object.
     *
     * @param reason one whose code is a {@link Motive}
     * @param consent whether the reconciler accepts a loss: by {@code PRUNE} when pruning, and by {@code DISCARD_DATA}
     *     when recreating
     * @param canKeepPods whether the replacement selects the same Pods
     * @param keptUser a child that is marked to be kept and cannot exist without this object, if there is one
     */
    record Request(
            Reason reason,
            boolean consent,
            boolean canKeepPods,
            @Nullable ObjectKey keptUser) {}

    private final Set<Rule> rules;

    /** Makes a gate with only some rules. Tests use it to show that they fail when a rule is missing. */
    Gate(Set<Rule> rules) {
        this.rules = rules;
    }

    /** Returns {@code Remove} or {@code Replace} if the object may go, and otherwise {@code Hold}. */
    Decision judge(Existing object, Request request) {
        for (Rule rule : rules) {
            Decision decision = apply(rule, object, request);
            if (decision != null) {
                return decision;
            }
        }
        return allow(Means.DELETE, request);
    }

    private static @Nullable Decision apply(Rule rule, Existing object, Request request) {
        Motive motive = (Motive) request.reason().code();
        Stake stake = object.stake();
        Placement placement = object.placement();
        boolean prunedUnasked = motive == Motive.PRUNED && !request.consent();
        boolean replacedUnasked = isReplacement(request) && !request.consent();
        return switch (rule) {
            case KEPT -> placement.retain() ? new Decision.Hold(rule.of()) : null;
            case NEEDED_BY_KEPT -> request.keptUser() != null ? new Decision.Hold(rule.of(request.keptUser())) : null;
            case HANDS_OVER ->
                motive == Motive.RECREATED && request.canKeepPods() ? allow(Means.ORPHAN, request) : null;
            case HOLDS_DATA ->
                (stake == Stake.DATA && prunedUnasked)
                                || ((stake == Stake.DATA || stake == Stake.PODS_AND_DATA) && replacedUnasked)
                        ? new Decision.Hold(rule.of(cureForData(motive)))
                        : null;
            case MADE_ONCE ->
                prunedUnasked && !placement.mayPrune() && !placement.retain() && stake != Stake.DATA
                        ? new Decision.Hold(rule.of())
                        : null;
            case STILL_RUNNING -> prunedUnasked && stake == Stake.RUNNING_JOB ? new Decision.Hold(rule.of()) : null;
            case EVICTED ->
                stake == Stake.RUNNING_POD && motive != Motive.TORN_DOWN ? allow(Means.EVICT, request) : null;
        };
    }

    private static String cureForData(Motive motive) {
        return switch (motive) {
            case PRUNED -> ". Declare it with ChildOption.PRUNE to let it go, or delete it by hand";
            case RECREATED -> ". Undo the change, or add ChildOption.DISCARD_DATA to replace it with an empty one";
            case ROLLED, LEFT_BEHIND, TORN_DOWN -> "";
        };
    }

    private static Decision allow(Means means, Request request) {
        return isReplacement(request)
                ? new Decision.Replace(means, request.reason())
                : new Decision.Remove(means, request.reason());
    }

    private static boolean isReplacement(Request request) {
        return request.reason().is(Motive.RECREATED)
                || request.reason().is(Motive.ROLLED)
                || request.reason().is(Motive.LEFT_BEHIND);
    }
}
