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

    /** For people. The value of a user's index is left out, since it may come from anywhere. */
    public String describe() {
        if (value instanceof Ref ref) {
            return kind.describe(ref);
        } else if (index != null) {
            return Index.NAMESPACE.equals(index)
                    ? "Every " + kind.name() + " in " + value
                    : "Each " + kind.name() + " under a value of an index";
        }
        return value.equals(SERVED) ? "Whether the kind " + kind.name() + " is served" : "Every " + kind.name();
    }
}
