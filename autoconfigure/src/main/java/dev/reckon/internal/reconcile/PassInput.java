package dev.reckon.internal.reconcile;

import dev.reckon.internal.model.StoredObject;
import java.util.List;

/**
 * What one pass starts from.
 *
 * @param startup whether it is the first of a term, for a primary that was there before
 * @param resync whether to ask the server about every child, whatever is known
 * @param failedBefore whether the previous pass ended in a conflict or a failure
 * @param orphaning whether the primary has been seen with the {@code orphan} finalizer
 * @param vanished children that left their watch, and may only have lost their label
 */
public record PassInput(
        StoredObject primary,
        Carryover carryover,
        boolean startup,
        boolean resync,
        boolean failedBefore,
        boolean orphaning,
        List<StoredObject> vanished) {
    /** Returns the input of a pass that has no past. */
    public static PassInput of(StoredObject primary) {
        return new PassInput(primary, Carryover.NONE, false, false, false, false, List.of());
    }
}
