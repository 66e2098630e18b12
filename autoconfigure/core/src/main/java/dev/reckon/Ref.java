package dev.reckon;

import static java.util.Objects.requireNonNull;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.Objects;

/**
 * Names an object within its kind.
 *
 * @param namespace the namespace; empty for a cluster-scoped object
 * @param name the name
 */
public record Ref(String namespace, String name) implements Comparable<Ref> {
    /** Checks that neither part is null. */
    public Ref {
        requireNonNull(namespace, "A Ref needs a namespace; use an empty one for a cluster-scoped object.");
        requireNonNull(name, "A Ref needs a name.");
    }

    /** Names the given object. */
    public static Ref of(KubernetesObject object) {
        V1ObjectMeta metadata = Objects.requireNonNullElseGet(object.getMetadata(), V1ObjectMeta::new);
        return new Ref(
                Objects.requireNonNullElse(metadata.getNamespace(), ""),
                Objects.requireNonNullElse(metadata.getName(), ""));
    }

    /** Orders by namespace, then by name. */
    @Override
    public int compareTo(Ref other) {
        int byNamespace = namespace.compareTo(other.namespace);
        return byNamespace != 0 ? byNamespace : name.compareTo(other.name);
    }

    /** Returns {@code namespace/name}, or the name alone. */
    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
