package dev.reckon.internal.reconcile.reads;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.model.KindId;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Something that a pass depends on.
 *
 * @param index null if the value is a {@link Ref}, an {@link Elsewhere}, or one of the constants here
 */
public record Dependency(KindId kind, @Nullable Index index, Object value) {
    static final Object EVERYTHING = "";
    /** The value for whether the kind is served. */
    static final Object SERVED = "served";

    /** The value for the children of a kind that is watched only while some primary needs that. */
    static final Object CHILDREN = "children";

    /** The value for the watch of a whole kind in another cluster, which is open while some primary needs it. */
    static final Object WIDE = "wide";

    /** What has to hear when a primary no longer depends on something. */
    public interface Source {
        /** Called under the dispatcher's lock. */
        void forget(Ref reader, Collection<Dependency> reads);

        /** Returns the address of its cluster. */
        String server();
    }

    /** A dependency in another cluster. */
    record Elsewhere(Source source, Dependency read) {}

    /** Returns this as the primary's own feeds keep it, if it is one in another cluster. */
    public Dependency in(Source source) {
        return new Dependency(kind, null, new Elsewhere(source, this));
    }

    /** For people. The value of a user's index is left out, since it may come from anywhere. */
    public String describe() {
        if (value instanceof Elsewhere other) {
            return other.read().describe() + " at " + other.source().server();
        } else if (value.equals(CHILDREN) && index == null) {
            return "Its children of the kind " + kind.name();
        } else if (value instanceof Ref ref) {
            return kind.describe(ref);
        } else if (index != null) {
            return Index.NAMESPACE.equals(index)
                    ? "Every " + kind.name() + " in " + value
                    : "Each " + kind.name() + " under a value of an index";
        }
        return value.equals(SERVED) ? "Whether the kind " + kind.name() + " is served" : "Every " + kind.name();
    }
}
