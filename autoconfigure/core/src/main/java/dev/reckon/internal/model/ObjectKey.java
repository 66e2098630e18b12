package dev.reckon.internal.model;

import dev.reckon.Ref;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The identity of an object. It has no API version, because all versions of a kind show the same objects.
 *
 * @param group empty for the core group
 * @param namespace empty for a cluster-scoped object
 */
public record ObjectKey(String group, String kind, String namespace, String name) implements Comparable<ObjectKey> {
    private static final Comparator<ObjectKey> ORDER = Comparator.comparing(ObjectKey::kind)
            .thenComparing(ObjectKey::namespace)
            .thenComparing(ObjectKey::name)
            .thenComparing(ObjectKey::group);

    public static ObjectKey of(KindId kind, Ref ref) {
        return new ObjectKey(kind.group(), kind.name(), ref.namespace(), ref.name());
    }

    public Ref ref() {
        return new Ref(namespace, name);
    }

    /** As {@link #toString}, with the group, for where two kinds have one name. */
    public String qualified() {
        return (group.isEmpty() ? kind : kind + "." + group) + " " + ref();
    }

    @Override
    public int compareTo(ObjectKey other) {
        return ORDER.compare(this, other);
    }

    // Written out, as those of KindId are.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectKey key
                && name.equals(key.name)
                && namespace.equals(key.namespace)
                && kind.equals(key.kind)
                && group.equals(key.group);
    }

    @Override
    public int hashCode() {
        return (name.hashCode() * 31 + namespace.hashCode()) * 31 + kind.hashCode();
    }

    /** For people only, as in {@code ConfigMap default/home}. Two keys can read the same. */
    @Override
    public String toString() {
        return kind + " " + ref();
    }
}
