package dev.reckon.internal.reconcile;

import dev.reckon.internal.cluster.Draft;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How the work of a pass ended. {@link PassEnding} writes it into the primary. */
sealed interface Ending {
    /** The primary is paused, and the reconciler was not called. */
    record Paused(Verdict verdict) implements Ending {}

    /** The primary may not be this reconciler's, so nothing is written to it. */
    record Ignored(Verdict verdict) implements Ending {}

    /** The reconciler or its clean-up hook has returned. */
    record Returned(Verdict verdict, Draft.Patches changes) implements Ending {}

    /**
     * The primary is being deleted, and this reconciler has nothing left to do for it.
     *
     * @param heldBecause what keeps it all the same; null if nothing does for long
     */
    record Finalized(Draft.Patches changes, @Nullable String heldBecause) implements Ending {}

    /**
     * Something was thrown.
     *
     * @param draft the copy of the primary that the reconciler was given; null if it was not called
     * @param counted gives the changes that are written all the same. It is not asked if nothing can be written.
     */
    record Threw(Throwable cause, @Nullable Draft<?> draft, Supplier<Draft.Patches> counted) implements Ending {
        Threw(Throwable cause, @Nullable Draft<?> draft) {
            this(cause, draft, Draft.Patches::none);
        }
    }
}
