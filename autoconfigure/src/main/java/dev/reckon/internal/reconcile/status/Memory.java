package dev.reckon.internal.reconcile.status;

import dev.reckon.internal.cluster.UnconfirmedWrite;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the passes of one resource hand on to each other. Only the running pass touches it. */
public final class Memory {
    /** Writes to settle before the reconciler runs again. */
    public final List<UnconfirmedWrite> unconfirmed = new ArrayList<>(0);

    /** Whether the children have been listed from the server since the deletion began. */
    public boolean listedForTeardown;

    public boolean cleanedUp;

    /** The digest of the primary's content when the last pass began. */
    public long content;

    /** The kinds in which children may have lost their label while no watch of ours was looking. */
    public Set<KindId> unsearched = Set.of();

    /** Whether children that another shard labelled have been taken over. */
    public boolean rehomed;

    // Digests of the last patches that changed nothing, each with the state that it did not change.
    long noOpResourcePatch;
    long noOpStatusPatch;

    private @Nullable Map<ObjectKey, Refusal> refusals;

    /**
     * The server's refusal of a child.
     *
     * @param question a digest of the intent and of the state that it was applied to
     */
    public record Refusal(long requestDigest, long at, String message) {}

    public @Nullable Refusal refusal(ObjectKey child) {
        return refusals == null ? null : refusals.get(child);
    }

    public void refused(ObjectKey child, Refusal refusal, long forgetBefore) {
        refusals = refusals == null ? new HashMap<>() : refusals;
        refusals.values().removeIf(old -> old.at() < forgetBefore);
        refusals.put(child, refusal);
    }
}
