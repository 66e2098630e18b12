package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * Declares the children that a primary should have. A declared child is created, mended when it drifts, and pruned when
 * it is no longer declared and nothing suggests that the pass ended early. The primary is ready when all its declared
 * children are.
 *
 * <pre>{@code
 * var claim = pass.after(volume).apply(db.name() + "-data", Manifests.claim(db, volume.name()));
 * pass.after(claim, secret).apply(db.name(), Manifests.statefulSet(db, image, claim.name(), secret.name()));
 * }</pre>
 */
public interface Children {
    /**
     * Declares children that are created only once the given ones are ready, and deleted before them. A child that
     * exists is kept, even if what it needs stops being ready. Its updates wait for a need that is new to it, until
     * that has been ready once.
     */
    Children after(Child<?>... needs);

    /** As {@link #after(Child...)}. */
    Children after(Collection<? extends Child<?>> needs);

    /** Declares children with options. */
    Children with(ChildOption... options);

    /** Declares a child by the fields that it should have. Fields left unset belong to others. */
    <T extends KubernetesObject> Child<T> apply(T child);

    /** As {@link #apply(KubernetesObject)}, and gives the child its name. */
    <T extends KubernetesObject> Child<T> apply(String name, T child);

    /** Declares a child that is built only while what it needs is ready; meanwhile it is kept as it is. */
    <T extends KubernetesObject> Child<T> apply(Class<T> kind, String name, Supplier<T> child);

    /** As {@link #apply(Class, String, Supplier)}, in any namespace. */
    <T extends KubernetesObject> Child<T> apply(Class<T> kind, Ref ref, Supplier<T> child);

    /** Declares a child that is built only when it is missing, and never updated: a generated password, say. */
    <T extends KubernetesObject> Child<T> once(Class<T> kind, String name, Supplier<T> child);

    /** As {@link #once(Class, String, Supplier)}, in any namespace. */
    <T extends KubernetesObject> Child<T> once(Class<T> kind, Ref ref, Supplier<T> child);

    /**
     * Declares a Job that runs once for its name. Once it has finished it is not created again, whoever deletes it, and
     * stays ready or failed. It is never updated.
     */
    default Child<V1Job> runOnce(String name, Supplier<V1Job> job) {
        return runOnce(new Ref("", name), job);
    }

    /** As {@link #runOnce(String, Supplier)}, in any namespace. */
    default Child<V1Job> runOnce(Ref ref, Supplier<V1Job> job) {
        throw new UnsupportedOperationException("runOnce");
    }

    /**
     * Declares workloads whose Pods restart when the data of one of these Secrets or ConfigMaps changes.
     *
     * @param inputs as the pass has read them
     */
    default Children restartingOn(KubernetesObject... inputs) {
        throw new UnsupportedOperationException("restartingOn");
    }

    /** As {@link #restartingOn(KubernetesObject...)}, for children. The workloads also come after them. */
    default Children restartingOn(Child<?>... inputs) {
        throw new UnsupportedOperationException("restartingOn");
    }

    /**
     * Declares many children, such as those of {@link Untyped#parseAll}, and returns them in the same order. Each comes
     * after its Namespace and its CustomResourceDefinition, if they are among them.
     */
    default <T extends KubernetesObject> List<Child<T>> applyAll(Collection<T> children) {
        throw new UnsupportedOperationException("applyAll");
    }

    /**
     * Declares named Pods as the members of a stateful service. Missing ones are created at once. One whose spec has
     * changed is evicted and created again, and if it is healthy, only while all the others are ready.
     */
    default Roll roll(Collection<V1Pod> members) {
        return roll("members", members);
    }

    /** As {@link #roll(Collection)}, for a pass with several groups of members. Each group rolls by itself. */
    default Roll roll(String group, Collection<V1Pod> members) {
        throw new UnsupportedOperationException("roll");
    }
}
