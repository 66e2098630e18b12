package dev.reckon.internal.decide;

import dev.reckon.internal.model.ObjectKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets the children that are to go take their turns, so that none goes before one that needs it. */
public final class RemovalOrder {
    /** Why a child that is to go is not deleted now. */
    public enum Wait implements Reason.Code {
        GOING("it is being deleted"),
        ITS_TURN("%s has to go first");

        private final String clause;

        Wait(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    private RemovalOrder() {}

    /**
     * Decides on the children of a primary that is being deleted. They go level by level, since a child may use one of
     * a lower order without saying so.
     */
    public static Map<ObjectKey, Decision> tearDown(Gate gate, ObjectKey primary, List<Existing> children) {
        Dependencies dependencies = new Dependencies(children);
        Map<ObjectKey, Decision> decisions = new LinkedHashMap<>();
        Existing first = null;
        for (Existing child :
                children.stream().sorted(dependencies.highestFirst()).toList()) {
            Decision decision = gate.judge(
                    child,
                    new Gate.Request(Gate.Motive.TORN_DOWN.of(primary), false, false, dependencies.keptUserOf(child)));
            if (decision instanceof Decision.Remove) {
                first = first == null ? child : first;
                decision = inTurn(child, decision, dependencies.rank(first) > dependencies.rank(child) ? first : null);
            } else if (child.referenced() && !child.deleting()) {
                decision = release(child, decision.reason());
            }
            decisions.put(child.key(), decision);
        }
        return decisions;
    }

    /** Holds back each removal until the children that need that very child, and are going too, have gone. */
    static void sequence(List<Existing> children, Dependencies dependencies, Map<ObjectKey, Decision> decisions) {
        List<Existing> going = children.stream()
                .filter(child -> child.deleting() || decisions.get(child.key()) instanceof Decision.Remove)
                .toList();
        Map<ObjectKey, Existing> users = new HashMap<>();
        for (Existing user : going) {
            dependencies
                    .needsOf(user)
                    .filter(need -> dependencies.rank(need) < dependencies.rank(user))
                    .forEach(need -> users.putIfAbsent(need.key(), user));
        }
        going.forEach(child ->
                decisions.computeIfPresent(child.key(), (key, decision) -> inTurn(child, decision, users.get(key))));
    }

    /** Takes the owner reference from a child that is to stay, or the garbage collector would delete it. */
    static Decision release(Existing child, Reason reason) {
        return new Decision.Mend(child.placement().retained(), null, reason);
    }

    private static Decision inTurn(Existing child, Decision removal, @Nullable Existing before) {
        if (child.deleting()) {
            return new Decision.Hold(Wait.GOING.of());
        }
        return before == null ? removal : new Decision.Hold(Wait.ITS_TURN.of(before.key()));
    }
}
