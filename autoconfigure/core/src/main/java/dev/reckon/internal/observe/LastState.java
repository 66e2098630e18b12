package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import org.jspecify.annotations.Nullable;

/**
 * Where a resource stands by its last pass, or by its status.
 *
 * @param reason that of the condition
 */
public record LastState(State state, String reason, String message, boolean fromStatus) {
    static final LastState PENDING = new LastState(State.PENDING, "", "", false);
    private static final LastState READY = new LastState(State.READY, "Reconciled", "", false);

    static LastState of(Verdict verdict, boolean fromStatus) {
        State state = requireNonNull(verdict.state());
        LastState standing = new LastState(state, verdict.reason(), verdict.message(), fromStatus);

        // Most resources can share one object.
        return standing.equals(READY) ? READY : standing;
    }

    static LastState stuck(String why) {
        return new LastState(State.STUCK, "TimedOut", why, false);
    }

    static LastState storedOn(@Nullable StoredObject primary, OperatorSpec spec) {
        try {
            Verdict stored = primary == null ? null : Verdict.storedOn(primary, spec);
            return stored == null ? PENDING : of(stored, true);
        } catch (UnfitObjectException e) {
            return PENDING;
        }
    }

    /** Returns whether no pass on this replica has said otherwise. */
    boolean followsStatus() {
        return fromStatus || state == State.PENDING;
    }
}
