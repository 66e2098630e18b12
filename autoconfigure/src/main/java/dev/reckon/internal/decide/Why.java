package dev.reckon.internal.decide;

import dev.reckon.internal.view.ChildView;
import org.jspecify.annotations.Nullable;

/** The reasons of the decisions on a declared child, each with the status that it gives the child. */
public enum Why implements Reason.Code {
    MISSING(null, "it does not exist"),
    DIFFERS(null, "it may differ from its declaration"),
    MARKS_DIFFER(null, "its marks are not as declared"),
    RESTORED(null, "it was restored or replaced"),
    IN_ORDER(null, "it is as declared"),
    NOT_COMPARED(null, "it is left as it is until %s is ready"),

    CREATION_HELD(ChildView.Status.HELD, "it is held back until %s is ready"),
    UPDATE_HELD(ChildView.Status.HELD, "its update is held back until %s is ready"),
    REPLACEMENT_HELD(ChildView.Status.HELD, "its replacement is held back until %s is ready"),
    AWAITS_TURN(ChildView.Status.HELD, "it is outdated, and %s"),
    RESTART_QUEUED(null, "its restart waits for a place under reckon.restarts.max-concurrent"),
    EVICTION_REFUSED(ChildView.Status.HELD, "it cannot be evicted yet: %s"),
    TERMINATING(ChildView.Status.DELETING, "it is being deleted%s"),

    JOB_COMPLETED(ChildView.Status.READY, "it has completed, and is not run again"),
    JOB_FAILED(ChildView.Status.FAILED, "it has failed. To run it again, remove the annotation %s"),
    JOB_UNSEEN(
            ChildView.Status.FAILED,
            "it went while the operator was not watching, so its outcome is unknown. To run it again, remove the annotation %s"),

    REFUSED(ChildView.Status.FAILED, "%s"),
    NOT_REPLACED(ChildView.Status.FAILED, "it is not recreated, because %s. As it is declared, %s"),

    NAME_STILL_IN_USE(ChildView.Status.DELETING, "it is being deleted%s"),
    NAME_TAKEN(ChildView.Status.FAILED, "it already exists, and %s");

    private final ChildView.@Nullable Status status;
    private final String clause;

    Why(ChildView.@Nullable Status status, String clause) {
        this.status = status;
        this.clause = clause;
    }

    @Override
    public String clause() {
        return clause;
    }

    /** Returns null if the child's own readiness decides. */
    public ChildView.@Nullable Status status() {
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
        return this == REFUSED || this == NOT_REPLACED || isNameClash();
    }

    public boolean isNameClash() {
        return this == NAME_TAKEN || this == NAME_STILL_IN_USE;
    }
}
