package dev.reckon.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a watch delivered of one name. Both states have the same UID; at least one is there.
 *
 * @param after null if the object is gone, or has left the watch's selector
 * @param cluster the name of the cluster that it comes from; empty for the primary's
 */
public record Change(
        @Nullable StoredObject before, @Nullable StoredObject after, String cluster) {
    public Change(@Nullable StoredObject before, @Nullable StoredObject after) {
        this(before, after, "");
    }

    public ObjectKey key() {
        return latest().key().in(cluster);
    }

    public StoredObject latest() {
        return after != null ? after : requireNonNull(before);
    }

    /** Returns the states that are there, the older first. */
    public List<StoredObject> states() {
        return before != null && after != null ? List.of(before, after) : List.of(latest());
    }
}
