package dev.reckon.internal.decide;

import dev.reckon.internal.view.ChildState;
import org.jspecify.annotations.Nullable;

/** The reasons of the decisions on a declared child, each with the status that it gives the child. */
public enum Why implements Reason.Code {
    MISSING(null, "it does not exist"),
    DIFFERS(null, "it may differ from its declaration"),
    MARKS_DIFFER(null, "its marks are not as declared"),
    RESTORED(null, "it was restored or replaced"),
    IN_ORDER(null, "it is as declared"),
    NOT_COMPARED(null, "it is left as it is until %s is ready"),

    CREATION_HELD(ChildState.HELD, "it is held back until %s is ready"),
    CLUSTER_AWAY(ChildState.HELD, "its cluster cannot be used now"),
    NOT_BUILT(ChildState.HELD, "it would be created, and a plan does not call the supplier of a once child"),
    UPDATE_HELD(ChildState.HELD, "its update is held back until %s is ready"),
    REPLACEMENT_HELD(ChildState.HELD, "its replacement is held back until %s is ready"),
    AWAITS_TURN(ChildState.HELD, "it is outdated, and %s"),
    KEEPS_FAILING(ChildState.FAILED, "%s"),
    CLAIM_GROWS(ChildState.WAITING, "as for its claim %s, %s"),
    CLAIM_CANNOT_GROW(ChildState.FAILED, "its claim %s cannot grow to %s: %s"),
    RESTART_QUEUED(null, "its restart waits for a place under reckon.restarts.max-concurrent"),
    EVICTION_REFUSED(ChildState.HELD, "it cannot be evicted yet: %s"),
    TERMINATING(ChildState.DELETING, "it is being deleted%s"),

    JOB_COMPLETED(ChildState.READY, "it has completed, and is not run again"),
    JOB_FAILED(ChildState.FAILED, "it has failed. To run it again, remove the annotation %s"),
    JOB_UNSEEN(
            ChildState.FAILED,
            "it went while the operator was not watching, so its outcome is unknown. To run it again, remove the annotation %s"),

    ONCE_VANISHED(
            ChildState.FAILED,
            "it is missing, and a new one would not fit the data that exists. Restore it, or create it with its old content. To have a new one made, remove the annotation %s"),
    ONCE_RENAMED(
            ChildState.FAILED,
            "it is new, and would not fit the data for which %s was made. Go back to that name, or create this one with the content of that one. If the reconciler wants both, have it declare that one first"),
    ONCE_EMPTIED(
            ChildState.FAILED,
            "it has lost %s, which the data that exists may need. Put that back. To have a new one made, delete it, and then remove the annotation %s"),
    CLAIM_IS_OLDER(
            ChildState.FAILED,
            "its claim %s is older than %s, whose values may not fit the data. Put the old ones into that Secret, or delete the old claims. If they do fit, say so with any edit of that Secret"),
    REFUSED(ChildState.FAILED, "%s"),
    NO_NAMESPACE(ChildState.FAILED, "%s"),
    NOT_REPLACED(ChildState.FAILED, "it is not recreated, because %s. As it is declared, %s"),

    NAME_STILL_IN_USE(ChildState.DELETING, "it is being deleted%s"),
    NAME_TAKEN(ChildState.FAILED, "it already exists, and %s");

    private final @Nullable ChildState status;
    private final String clause;

    Why(@Nullable ChildState status, String clause) {
        this.status = status;
        this.clause = clause;
    }

    @Override
    public String clause() {
        return clause;
    }

    /** Returns null if the child's own readiness decides. */
    public @Nullable ChildState status() {
        return status;
    }

    /** Returns whether the child exists, and may differ from its declaration until something else has happened. */
    public boolean isHeldUpdate() {
        return this == NOT_COMPARED
                || this == UPDATE_HELD
                || this == REPLACEMENT_HELD
                || this == EVICTION_REFUSED
                || this == AWAITS_TURN
                || this == RESTART_QUEUED;
    }

    /** Returns whether the server did not take the child, or another object has its name. */
    public boolean isRefusal() {
        return this == REFUSED || this == NO_NAMESPACE || this == NOT_REPLACED || isNameClash();
    }

    /** Returns whether someone has been asked to create the child with its old content. */
    public boolean awaitsRestore() {
        return this == ONCE_VANISHED || this == ONCE_RENAMED;
    }

    public boolean isNameClash() {
        return this == NAME_TAKEN || this == NAME_STILL_IN_USE;
    }
}
