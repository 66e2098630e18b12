package dev.reckon.internal.reconcile;

import dev.reckon.internal.client.Fence;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.ResourceHistory;
import dev.reckon.internal.reconcile.children.Checks;
import dev.reckon.internal.reconcile.status.Memory;
import java.util.List;

/**
 * What one pass starts from.
 *
 * @param fence guards every write
 * @param startup whether it is the first of a term, for a primary that was there before
 * @param vanished children that left their watch, and may only have lost their label
 * @param orphaning whether the primary has been seen with the {@code orphan} finalizer
 */
public record Assignment(
        StoredObject primary,
        ResourceHistory entry,
        Memory memory,
        Fence fence,
        Checks checks,
        boolean startup,
        boolean resync,
        List<StoredObject> vanished,
        boolean orphaning) {}
