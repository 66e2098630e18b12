package dev.reckon.internal.history;

import dev.reckon.internal.view.ChildState;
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
 * @param cluster what the resource calls the cluster that it is in; null for the resource's own
 */
public record ChildView(
        String id,
        String kind,
        String namespace,
        String name,
        ChildState status,
        String message,
        List<String> after,
        int order,
        boolean blocking,
        @Nullable String observedResourceVersion,
        @Nullable String lastWrittenResourceVersion,
        boolean watchBehind,
        @Nullable String reconciler,
        @Nullable String cluster) {}
