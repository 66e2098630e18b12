package dev.reckon.internal.cache;

import dev.reckon.internal.json.Raw;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A way to find objects by values. Two indexes are the same only if they are one object. */
public final class Index {
    /** Children, by their owner's UID. */
    public static final Index OWNER = new Index(raw -> raw.ownerUid() == null ? List.of() : List.of(raw.ownerUid()));

    public static final Index NAMESPACE = new Index(raw -> List.of(raw.ref().namespace()));

    private final Function<Raw, Collection<String>> values;

    /** The function must not throw, and must give the same values whenever it is asked about one state. */
    public Index(Function<Raw, Collection<String>> values) {
        this.values = values;
    }

    public Collection<String> valuesOf(Raw object) {
        return values.apply(object);
    }
}
