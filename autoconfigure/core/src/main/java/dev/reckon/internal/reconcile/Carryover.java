package dev.reckon.internal.reconcile;

import dev.reckon.Pass;
import dev.reckon.internal.cluster.UnconfirmedWrite;
import dev.reckon.internal.reconcile.children.ChildMemo;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one pass hands to the next pass of its primary. It lives in memory, so a restart loses it.
 *
 * <p>Losing most parts only costs work: a request is sent again, a leftover is kept for longer, or the clean-up hook
 * runs once more. Three losses show. Without {@code record}, annotations that someone has erased come back only if the
 * status has a copy. Without {@code openCalls}, a clean-up has to replay the reconciler to find its calls. And without
 * {@code children}, nobody knows that a Job on record was never created, so it may have to wait for a person.
 *
 * @param contentDigest of the primary when the pass began
 * @param unconfirmed writes to confirm before the reconciler runs again
 * @param elsewhere as {@code children} and {@code unconfirmed}, for each other cluster
 * @param record null before the first pass of a term
 * @param openCalls the calls of {@code remember} that have no result
 */
public record Carryover(
        long contentDigest,
        List<UnconfirmedWrite> unconfirmed,
        PrimaryWriter.NoOps noOps,
        ChildMemo children,
        Map<String, Family.Memo> elsewhere,
        StatusEntries.Memo entries,

        PrimaryRecord.@Nullable Memo record,
        Map<String, Pass.IdempotentCall<?>> openCalls,
        LastEdit.Memo lastEdit,
        Teardown.Memo teardown) {
    public static final Carryover NONE = new Carryover(
            0,
            List.of(),
            PrimaryWriter.NoOps.NONE,
            ChildMemo.NONE,
            Map.of(),
            StatusEntries.Memo.NONE,
            null,
            Map.of(),
            LastEdit.Memo.NONE,
            Teardown.Memo.NONE);

    /** Returns a copy in which the clean-up hook counts as done, for a pass that must not call it. */
    public Carryover afterCleanUp() {
        return new Carryover(
                contentDigest,
                unconfirmed,
                noOps,
                children,
                elsewhere,
                entries,
                record,
                openCalls,
                lastEdit,
                new Teardown.Memo(null, true));
    }

    /** Returns the part that still holds when another replica may have acted meanwhile. */
    public Carryover forNewTerm() {
        return new Carryover(
                0,
                List.of(),
                PrimaryWriter.NoOps.NONE,
                children.forNewTerm(),
                Map.of(),
                StatusEntries.Memo.NONE,
                null,
                openCalls,
                LastEdit.Memo.NONE,
                Teardown.Memo.NONE);
    }
}
