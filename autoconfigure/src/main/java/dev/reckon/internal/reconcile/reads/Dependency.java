package dev.reckon.internal.reconcile.reads;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.model.KindId;
import org.jspecify.annotations.Nullable;

/**
 * Something that a pass depends on.
 *
 * @param index null if the value is a {@link Ref}, {@link #EVERYTHING} or {@link #SERVED}
 */
public record Dependency(KindId kind, @Nullable Index index, Object value) {
    static final Object EVERYTHING = "";
    /** The value for whether the kind is served. */
    static final Object SERVED = "served";
}
