package dev.reckon.internal.pass;

import dev.reckon.internal.children.Checks;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.ledger.Entry;
import dev.reckon.internal.wire.Fence;
import dev.reckon.internal.write.Memory;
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
        Raw primary,
        Entry entry,
        Memory memory,
        Fence fence,
        Checks checks,
        boolean startup,
        boolean resync,
        List<Raw> vanished,
        boolean orphaning) {}
