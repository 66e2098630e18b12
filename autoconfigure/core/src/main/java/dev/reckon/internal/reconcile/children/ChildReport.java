package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.ChildState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A child as a pass left it.
 *
 * @param version null if it does not exist
 * @param after the children that it needs; null if the pass did not declare it
 * @param held whether a write to it may follow once a need is ready
 * @param blocking whether the primary's condition names it
 * @param cluster the name of its cluster; empty for the primary's
 * @param feed shows what becomes of it; null if it cannot be watched
 */
public record ChildReport(
        KindId kind,
        Ref ref,
        @Nullable String version,
        ChildState status,
        String message,
        @Nullable List<ObjectKey> after,
        int order,
        boolean blocking,
        boolean held,
        String cluster,
        @Nullable Feed feed) {
    /**
     * The children that a pass looked at.
     *
     * @param complete false if the pass ended early, so that there may be others
     * @param omitted how many undeclared ones are left out of a long list
     */
    public record All(List<ChildReport> children, boolean complete, int omitted) {
        /** Returns how many of the declared children are ready. */
        public int ready() {
            return (int) children.stream()
                    .filter(each -> each.status == ChildState.READY)
                    .count();
        }
    }

    public ChildReport failed(String why) {
        return new ChildReport(kind, ref, version, ChildState.FAILED, why, after, order, true, held, cluster, feed);
    }

    public boolean exists() {
        return version != null;
    }

    /** Returns it as reads show it now. */
    public @Nullable StoredObject current() {
        return feed == null ? null : feed.peek(ref);
    }

    public ObjectKey key() {
        return ObjectKey.of(kind, ref).in(cluster);
    }
}
