package dev.reckon.internal.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One child.
 *
 * @param id kind and name, unique among its siblings
 * @param after the ids of the children that it needs
 * @param order 0 if it needs none, else one more than the highest order among them
 * @param blocking whether this is the child that the resource's condition names
 * @param message what it lacks; may be empty when it is ready
 * @param reconciler one whose primary it is, if there is any
 */
public record ChildView(
        String id,
        String kind,
        String namespace,
        String name,
        Status status,
        String message,
        List<String> after,
        int order,
        boolean blocking,
        @Nullable String observedResourceVersion,
        @Nullable String lastWrittenResourceVersion,
        boolean watchBehind,
        @Nullable String reconciler) {

    /** Where a child stands. */
    public enum Status {
        READY,
        /** It exists, and is not ready yet. */
        WAITING,
        /** Its creation or update waits, because what it needs is not ready. */
        HELD,
        /** It failed, the server refused it, or a foreign object has its name. */
        FAILED,
        DELETING,
        /** It is no longer declared, and is kept; the message says why. */
        LEFT_OVER,
        /** It was made with {@code create}, so it is not declared. */
        CREATED,
        /** It has gone since the last pass. */
        MISSING,
        /** The last pass ended before it, or it has changed since. */
        NOT_LOOKED_AT
    }
}
