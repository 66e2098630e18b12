package dev.reckon.internal.reconcile;

import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.view.State;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the work of a pass ended. {@link PassEnding} writes it into the primary.
 *
 * @param failure null unless something was thrown, in which case it decides the verdict
 */
record Ending(
        Way way,
        Verdict verdict,
        Draft.Patches changes,
        @Nullable Failure failure) {
    enum Way {
        /** The primary may not be this reconciler's, so nothing is written to it. */
        IGNORED,
        /** The primary is paused, and the reconciler was not called. */
        PAUSED,
        /** The reconciler or its clean-up hook has returned. */
        RETURNED,
        /** The primary is being deleted, and this reconciler has nothing left to do for it. */
        FINALIZED,
        THREW
    }

    /**
     * What was thrown.
     *
     * @param draft the copy of the primary that the reconciler was given; null if it was not called
     * @param counted gives the changes that are written all the same. It is not asked if nothing can be written.
     */
    record Failure(Throwable cause, @Nullable Draft<?> draft, Supplier<Draft.Patches> counted) {}

    static Ending ignored(Verdict verdict) {
        return new Ending(Way.IGNORED, verdict, Draft.Patches.none(), null);
    }

    static Ending paused(Verdict verdict) {
        return new Ending(Way.PAUSED, verdict, Draft.Patches.none(), null);
    }

    static Ending returned(Verdict verdict, Draft.Patches changes) {
        return new Ending(Way.RETURNED, verdict, changes, null);
    }

    /** @param heldBecause what keeps the primary all the same; null if nothing does for long */
    static Ending finalized(Draft.Patches changes, @Nullable String heldBecause) {
        return new Ending(
                Way.FINALIZED,
                heldBecause == null ? Verdict.DELETING : Verdict.waiting(State.DELETING, heldBecause, false),
                changes,
                null);
    }

    static Ending threw(Throwable cause, @Nullable Draft<?> draft) {
        return threw(cause, draft, Draft.Patches::none);
    }

    static Ending threw(Throwable cause, @Nullable Draft<?> draft, Supplier<Draft.Patches> counted) {
        return new Ending(Way.THREW, Verdict.IGNORED, Draft.Patches.none(), new Failure(cause, draft, counted));
    }
}
