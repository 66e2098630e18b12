package dev.reckon.internal.reconcile;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.model.StoredObject;
import java.util.List;

/**
 * What one pass starts from.
 *
 * @param startup whether it is the first of a term, for a primary that was there before
 * @param resync whether to ask the server about every child, whatever is known
 * @param failedBefore whether the previous pass ended in a conflict or a failure
 * @param deletion what the watch has delivered of the primary's deletion
 * @param vanished children that left their watch, and may only have lost their label
 */
public record PassInput(
        StoredObject primary,
        Carryover carryover,
        boolean startup,
        boolean resync,
        boolean failedBefore,
        Deletion deletion,
        List<Change> vanished) {
    /** The {@code orphan} finalizer lasts for milliseconds, so only the watch is sure to show it. */
    public enum Deletion {
        UNSEEN,
        CASCADING,
        ORPHANING
    }

    /** Returns the input of a pass that has no past. */
    public static PassInput of(StoredObject primary) {
        return new PassInput(primary, Carryover.NONE, false, false, false, Deletion.UNSEEN, List.of());
    }
}
