package dev.reckon.internal.cache;

import dev.reckon.internal.model.StoredObject;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A way to find objects by values. Two indexes are the same only if they are one object. */
public final class Index {
    /** Children, by their owner's UID. */
    public static final Index OWNER =
            new Index(stored -> stored.ownerUid() == null ? List.of() : List.of(stored.ownerUid()));

    public static final Index NAMESPACE =
            new Index(stored -> List.of(stored.ref().namespace()));

    private final Function<StoredObject, Collection<String>> values;

    /** The function must not throw, and must give the same values whenever it is asked about one state. */
    public Index(Function<StoredObject, Collection<String>> values) {
        this.values = values;
    }

    public Collection<String> valuesOf(StoredObject object) {
        return values.apply(object);
    }
}
