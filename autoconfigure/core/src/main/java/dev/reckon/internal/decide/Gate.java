package dev.reckon.internal.decide;

import dev.reckon.TerminalException;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.removal.PruneRules;
import dev.reckon.internal.reconcile.roll.RollRules;

/**
 * Decides whether one object may be deleted or evicted. No writer does either without a {@link Permit}, and only this
 * class makes one. {@link Motive} lists the reasons for wanting one, and {@link Rule} what can stand against it.
 */
public final class Gate {
    /** Why Reckon deletes an object. There is no other reason. */
    public enum Motive implements Reason.Code {
        /** A pass has left it out, and {@link PruneRules} finds that the pass meant to. */
        PRUNED("Pruned", "it is no longer declared"),
        /** Its declaration cannot be applied, and the server would accept it as a new object. */
        RECREATED("Recreating", "it has RECREATE, and the API server refuses its update: %s"),
        REGRANTED("Recreating", "its role has changed"),
        /** It is a member of a roll, and {@link RollRules} finds that its turn has come. */
        ROLLED("Rolling", "%s"),
        /** It has the name of a declared child, and its owner reference names an earlier primary of this name. */
        LEFT_BEHIND(
                "Recreating",
                "it belongs to a deleted resource of the same name, and only awaits the garbage collector"),
        /** Its primary is being deleted, and not with {@code --cascade=orphan}. */
        TORN_DOWN("TornDown", "%s is being deleted"),
        KIND_DELETED("TornDown", "%s is being deleted with its CustomResourceDefinition");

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

    /** Why an object may not go. */
    public enum Rule implements Reason.Code {
        /** {@code RETAIN} and {@code helm.sh/resource-policy: keep} hold against every motive and every option. */
        KEPT("it is marked to be kept%s"),
        HOLDS_DATA("it may hold data%s"),
        /** Nothing could make the value of a {@code once} child again. */
        MADE_ONCE(
                "it was declared with once, so it may hold data. If nothing needs it, declare it with ChildOption.PRUNE, or delete it by hand"),
        /** No clean-up runs when a CRD is deleted, so what a credential unlocks is still there. */
        UNLOCKS_OUTSIDE("it has the password of something that is left outside the cluster"),
        /** A Job that is pruned halfway leaves its work half done. */
        STILL_RUNNING("it is a Job that has not ended. If it never will, delete it by hand");

        private final String clause;

        Rule(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    /** Leave to make one state of one object go. */
    public static final class Permit {
        private final StoredObject object;
        private final Means means;

        private Permit(StoredObject object, Means means) {
            this.object = object;
            this.means = means;
        }

        public StoredObject object() {
            return object;
        }

        public Means means() {
            return means;
        }
    }

    private Gate() {}

    /**
     * Judges a reconciler's own call of {@code delete} or {@code evict}. It throws if the object is a child that is
     * marked to be kept.
     */
    public static Permit onRequest(StoredObject object, Means means, boolean isChild) {
        if (isChild && Placement.storedOn(object).retain()) {
            throw new TerminalException(
                    object
                            + " is marked to be kept, so a pass may not delete it. Declare it without RETAIN or Helm's keep first, or delete it by hand.");
        }
        return new Permit(object, means);
    }

    /**
     * Returns {@code Remove} if an object may go, and otherwise {@code Hold}. The reason's code is a {@link Motive}.
     */
    public static Decision judge(Existing object, Reason reason) {
        Placement placement = object.placement();
        Motive motive = (Motive) reason.code();
        return judge(
                object,
                reason,
                switch (motive) {
                    case PRUNED -> placement.alwaysPrune();
                    case TORN_DOWN ->
                        placement.alwaysPrune() || placement.cascade() || object.stake() == Stake.MAY_HOLD_DATA;
                    // An option covers the deletion of a resource, and not that of its kind.
                    case KIND_DELETED, RECREATED, REGRANTED, ROLLED, LEFT_BEHIND -> false;
                },
                false);
    }

    /**
     * As {@link #judge(Existing, Reason)}, where the stored marks do not tell all.
     *
     * @param consent whether the reconciler accepts the loss of what the object holds
     * @param handsOver whether a replacement takes over its Pods and claims
     */
    public static Decision judge(Existing object, Reason reason, boolean consent, boolean handsOver) {
        Motive motive = (Motive) reason.code();
        Stake stake = object.stake();
        boolean prunedUnasked = motive == Motive.PRUNED && !consent;
        if (object.placement().retain()) {
            return new Decision.Hold(
                    Rule.KEPT.of(motive == Motive.PRUNED ? ". Delete it by hand once nobody needs it" : ""));
        } else if (stake.mayBeData() && !consent && !handsOver) {
            return new Decision.Hold(Rule.HOLDS_DATA.of(cureForData(motive)));
        } else if (motive == Motive.KIND_DELETED && object.isCredential()) {
            return new Decision.Hold(Rule.UNLOCKS_OUTSIDE.of());
        } else if (prunedUnasked && object.isOnce()) {
            return new Decision.Hold(Rule.MADE_ONCE.of());
        } else if (prunedUnasked && stake == Stake.RUNNING_JOB) {
            return new Decision.Hold(Rule.STILL_RUNNING.of());
        }
        // An eviction keeps to the Pod's disruption budget, which must not hold up a teardown.
        boolean evicts = stake == Stake.RUNNING_POD && motive != Motive.TORN_DOWN && motive != Motive.KIND_DELETED;
        return new Decision.Remove(
                new Permit(object.state(), handsOver ? Means.ORPHAN : evicts ? Means.EVICT : Means.DELETE), reason);
    }

    private static String cureForData(Motive motive) {
        return switch (motive) {
            case PRUNED ->
                ". If it was left out by mistake, put it back. If nothing in it is needed, declare it with ChildOption.PRUNE, or delete it by hand";
            case RECREATED -> ". Undo the change, or add ChildOption.DISCARD_DATA to replace it with an empty one";
            case TORN_DOWN -> ", and was not declared with ChildOption.CASCADE";
            case KIND_DELETED -> ", and its primary went with its CustomResourceDefinition";
            case REGRANTED, ROLLED, LEFT_BEHIND -> "";
        };
    }
}
