package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.removal.Leftovers;
import java.util.Map;
import java.util.Set;

/**
 * What one pass has learnt about the children, for the next.
 *
 * @param appliedDigests for each child, a digest of what was applied and of the state that the server made of it
 * @param foreign the UIDs of objects that had a child's name and another owner
 * @param awaited the {@code once} children that have vanished, and whose names this replica has seen vacant
 * @param unstarted the Jobs whose start is on record, and whose creation this replica knows to have failed
 * @param furtherSecrets the new {@code once} Secrets that are known to take the place of no other
 */
public record ChildMemo(
        Map<ObjectKey, Long> appliedDigests,
        Map<ObjectKey, Refusal> refusals,
        Set<String> foreign,
        Set<ObjectKey> awaited,
        Searches searches,
        Leftovers.Memo leftovers,
        Set<NoteId> unstarted,
        Set<ObjectKey> furtherSecrets) {
    public static final ChildMemo NONE = new ChildMemo(
            Map.of(), Map.of(), Set.of(), Set.of(), Searches.NONE, Leftovers.Memo.NONE, Set.of(), Set.of());

    /**
     * The server's refusal of a child.
     *
     * @param requestDigest of the desired state, and of the state that it was applied to
     */
    record Refusal(long requestDigest, long at, Reason reason) {}

    /**
     * Which searches for lost children are done, since each costs a list.
     *
     * @param unsearched the kinds in which children may have lost their label while no watch was looking
     * @param rehomed whether children that another shard labelled have been taken over
     * @param listedForTeardown whether the children have been listed since the deletion began
     */
    record Searches(Set<KindId> unsearched, boolean rehomed, boolean listedForTeardown) {
        static final Searches NONE = new Searches(Set.of(), false, false);
    }

    /** A digest stays true whoever wrote meanwhile, because it covers the child's state. */
    public ChildMemo forNewTerm() {
        return new ChildMemo(
                appliedDigests, Map.of(), foreign, Set.of(), Searches.NONE, Leftovers.Memo.NONE, Set.of(), Set.of());
    }

    /**
     * Returns this for a primary whose children of some kinds may have lost their labels while no watch was running.
     */
    public ChildMemo afterDowntime(Set<KindId> kinds) {
        return new ChildMemo(
                appliedDigests,
                refusals,
                foreign,
                awaited,
                new Searches(kinds, searches.rehomed, searches.listedForTeardown),
                leftovers,
                unstarted,
                furtherSecrets);
    }
}
