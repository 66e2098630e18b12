package dev.reckon.internal.model;

import dev.reckon.Ref;
import java.util.Comparator;

/**
 * The identity of an object. It has no API version, because all versions of a kind show the same objects.
 *
 * @param group empty for the core group
 * @param namespace empty for a cluster-scoped object
 * @param cluster the name of the cluster that it is in, where that is not the one at hand; else empty
 */
public record ObjectKey(String group, String kind, String namespace, String name, String cluster)
        implements Comparable<ObjectKey> {
    /** The name of the primary's cluster, as seen from another. No Secret can have it. */
    public static final String HUB = "(hub)";

    private static final Comparator<ObjectKey> ORDER = Comparator.comparing(ObjectKey::kind)
            .thenComparing(ObjectKey::namespace)
            .thenComparing(ObjectKey::name)
            .thenComparing(ObjectKey::group)
            .thenComparing(ObjectKey::cluster);

    public ObjectKey(String group, String kind, String namespace, String name) {
        this(group, kind, namespace, name, "");
    }

    public static ObjectKey of(KindId kind, Ref ref) {
        return new ObjectKey(kind.group(), kind.name(), ref.namespace(), ref.name());
    }

    public Ref ref() {
        return new Ref(namespace, name);
    }

    public ObjectKey in(String other) {
        return cluster.equals(other) ? this : new ObjectKey(group, kind, namespace, name, other);
    }

    /** Returns the words that follow an object's name to say which cluster it is in. */
    public static String place(String cluster) {
        return cluster.isEmpty() ? "" : cluster.equals(HUB) ? " in the hub" : " in the cluster " + cluster;
    }

    /** As {@link #toString}, with the group, for where two kinds have one name. */
    public String qualified() {
        return (group.isEmpty() ? kind : kind + "." + group) + " " + ref() + place(cluster);
    }

    @Override
    public int compareTo(ObjectKey other) {
        return ORDER.compare(this, other);
    }

    /** For people only, as in {@code ConfigMap default/home}. Two keys can read the same. */
    @Override
    public String toString() {
        return kind + " " + ref() + place(cluster);
    }
}
