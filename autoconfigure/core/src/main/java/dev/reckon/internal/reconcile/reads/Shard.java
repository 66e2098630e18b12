package dev.reckon.internal.reconcile.reads;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;

/**
 * The part of the primaries that one replica serves, when {@code reckon.label-selector} splits them.
 *
 * @param label what marks the children of this shard; empty if the primaries are not split
 */
public record Shard(String label) {
    public static Shard of(LabelSelector primaries) {
        return new Shard(primaries.isAll() ? "" : Long.toHexString(Digest.of(primaries.toString())));
    }

    public boolean isOneOfSeveral() {
        return !label.isEmpty();
    }

    /** Selects the children that this replica watches. */
    public LabelSelector children() {
        return LabelSelector.parse(Marks.RECONCILER + (isOneOfSeveral() ? "," + Marks.SHARD + "=" + label : ""));
    }

    /** Returns whether this replica's watches would miss a child, because another shard has labelled it. */
    public boolean misses(StoredObject child) {
        return isOneOfSeveral() && !label.equals(child.labels().get(Marks.SHARD));
    }

    public void mark(JsonObject labels) {
        if (isOneOfSeveral()) {
            labels.addProperty(Marks.SHARD, label);
        }
    }
}
