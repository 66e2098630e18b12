package dev.reckon.internal.reconcile;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.ChildReport;
import dev.reckon.internal.reconcile.outside.OutsideChanges;
import dev.reckon.internal.reconcile.reads.Dependency;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a pass leaves for the controller.
 *
 * @param requeueWasAsked whether the reconciler has set that time, and not Reckon
 * @param uncut the whole of what had to be shortened in its message
 * @param accounted the newest state of the primary that needs no further pass
 * @param watchStatus whether a change of the primary's status alone calls for another pass
 * @param dropped the fields of the primary that the reconciler changed before its pass failed
 * @param ranToItsEnd whether the reconciler has called {@code prune}, and so did not return early
 */
public record PassOutcome(
        Verdict verdict,
        @Nullable Duration requeueAfter,
        boolean requeueWasAsked,
        List<String> uncut,
        StoredObject accounted,
        boolean watchStatus,
        List<WriteResult> results,
        Set<Dependency> reads,
        ChildReport.All children,
        List<String> dropped,
        OutsideChanges outside,
        boolean ranToItsEnd,
        Carryover carryover) {}
