package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * Declares the children that a primary should have. Reckon creates a declared child, mends it when it drifts, and
 * deletes it with the primary unless it is data. One that is no longer declared is deleted by {@link Pass#prune}. The
 * primary is ready when all its declared children are.
 *
 * <pre>{@code
 * var claim = data.after(volume).apply(db.name() + "-data", Manifests.claim(db, volume.name()));
 * pass.after(claim, secret).apply(db.name(), Manifests.statefulSet(db, image, claim.name(), secret.name()));
 * }</pre>
 */
public interface Children {
    /**
     * Declares children that are created only once the given ones, their needs, are ready. They are also deleted before
     * their needs. This does not block. A child that exists is kept and updated, even if a need stops being ready. If
     * you give an existing child a new need, its updates wait until that need has been ready once.
     *
     * <pre>{@code
     * pass.after(claim, config).apply(site.name(), deployment);
     * }</pre>
     */
    default Children after(Child<?>... needs) {
        return after(Arrays.asList(needs));
    }

    /**
     * As {@link #after(Child...)}.
     *
     * <pre>{@code
     * pass.after(claims).apply(site.name(), deployment);
     * }</pre>
     */
    Children after(Collection<? extends Child<?>> needs);

    /**
     * Declares children with options. They hold only for the declarations that are made on the result.
     *
     * <pre>{@code
     * pass.with(ChildOption.RECREATE).apply(site.name(), job);
     * }</pre>
     */
    Children with(ChildOption... options);

    /**
     * Declares a child by the fields that it should have, its name among them. Fields that you leave unset belong to
     * others.
     *
     * <p>This is a forced server-side apply, which cannot remove a default or someone else's field. Such a field can
     * make the server refuse the declaration, as {@code rollingUpdate} does beside the strategy {@code Recreate}.
     * Reckon then finds it by dry runs, removes just that field, and logs it. The server's warnings are logged once,
     * and shown with the write on the dashboard.
     *
     * <p>A claim's declared size is a minimum, so a claim that someone else has grown keeps its size. If the server
     * refuses the update of a bound claim, the primary is not ready, but the children that come after the claim are not
     * held back.
     *
     * <pre>{@code
     * pass.apply(service.metadata(new V1ObjectMeta().name(site.name())));
     * }</pre>
     */
    default <T extends KubernetesObject> Child<T> apply(T child) {
        return apply(Ref.of(child).name(), child);
    }

    /**
     * As {@link #apply(KubernetesObject)}, and gives the child its name.
     *
     * <pre>{@code
     * pass.apply(site.name(), service);
     * }</pre>
     */
    <T extends KubernetesObject> Child<T> apply(String name, T child);

    /**
     * Declares a child whose supplier is called only while its needs are ready, so that the supplier can use them.
     * While they are not, the child stays as it is.
     *
     * <pre>{@code
     * pass.after(claim).apply(V1ConfigMap.class, site.name(), () -> new V1ConfigMap()
     *         .putDataItem("volume", claim.get().orElseThrow().getSpec().getVolumeName()));
     * }</pre>
     */
    default <T extends KubernetesObject> Child<T> apply(Class<T> kind, String name, Supplier<T> child) {
        return apply(kind, new Ref("", name), child);
    }

    /**
     * As {@link #apply(Class, String, Supplier)}, in any namespace.
     *
     * <pre>{@code
     * pass.apply(V1Service.class, new Ref("edge", site.name()), () -> service);
     * }</pre>
     */
    <T extends KubernetesObject> Child<T> apply(Class<T> kind, Ref ref, Supplier<T> child);

    /**
     * Declares a child that is built only when it is missing, and is never updated, such as a generated password. If
     * someone deletes it, it is built anew only while the primary has no data. It is pruned only with
     * {@link ChildOption#PRUNE}.
     *
     * <pre>{@code
     * pass.once(V1Secret.class, site.name() + "-auth", password);
     * }</pre>
     */
    default <T extends KubernetesObject> Child<T> once(Class<T> kind, String name, Supplier<T> child) {
        return once(kind, new Ref("", name), child);
    }

    /**
     * As {@link #once(Class, String, Supplier)}, in any namespace.
     *
     * <pre>{@code
     * pass.once(V1Secret.class, new Ref("edge", site.name()), password);
     * }</pre>
     */
    <T extends KubernetesObject> Child<T> once(Class<T> kind, Ref ref, Supplier<T> child);

    /**
     * Declares a Job that runs once for its name. Once it has finished it is not created again, whoever deletes it, and
     * stays ready or failed. It is never updated.
     *
     * <p>The primary keeps the last 200 names, so a Job does not run again if an earlier version comes back either.
     *
     * <pre>{@code
     * var rendering = pass.runOnce(site.name() + "-render-" + site.spec().theme(), () -> job);
     * pass.after(rendering).apply(site.name(), deployment);
     * }</pre>
     */
    default Child<V1Job> runOnce(String name, Supplier<V1Job> job) {
        return runOnce(new Ref("", name), job);
    }

    /**
     * As {@link #runOnce(String, Supplier)}, in any namespace.
     *
     * <pre>{@code
     * pass.runOnce(new Ref("edge", site.name()), () -> job);
     * }</pre>
     */
    Child<V1Job> runOnce(Ref ref, Supplier<V1Job> job);

    /**
     * Begins the declaration of a Secret whose password is true outside the cluster, and can be rotated.
     *
     * <pre>{@code
     * pass.credential(site.name() + "-cdn").issuedBy(() -> cdn.newToken(site.name()));
     * }</pre>
     */
    Credential credential(String secretName);

    /**
     * Declares workloads whose Pods restart when the data of one of these Secrets or ConfigMaps changes.
     *
     * <p>A digest of that data goes on the Pod template, so a change of the inputs' labels restarts nothing. A Secret's
     * data is signed with its UID, so that whoever may read only the workload cannot check a guess at a password. A
     * Secret that is created anew, as by a restore, therefore restarts the Pods once.
     *
     * <pre>{@code
     * pass.restartingOn(settings).apply(site.name(), deployment);
     * }</pre>
     *
     * @param inputs as the pass has read them
     */
    Children restartingOn(KubernetesObject... inputs);

    /**
     * As {@link #restartingOn(KubernetesObject...)}, for children. The workloads also come after them.
     *
     * <pre>{@code
     * pass.restartingOn(config).apply(site.name(), deployment);
     * }</pre>
     */
    Children restartingOn(Child<?>... inputs);

    /**
     * Declares many children, such as those of {@link Untyped#parseAll}, and returns them in the same order. Each comes
     * after its Namespace and its CustomResourceDefinition, if they are among them.
     *
     * <p>Helm's {@code pre-install} hooks come before everything else, and its {@code post-install} hooks after it, in
     * the order of their weights. They are children like any other, and a hook's Job runs again when its declaration
     * changes. All other hooks, such as {@code pre-delete} and {@code test}, are left out, and the log says so once.
     * Delete policies have no effect.
     *
     * <pre>{@code
     * pass.applyAll(Untyped.parseAll(chart));
     * }</pre>
     */
    <T extends KubernetesObject> List<Child<T>> applyAll(Collection<T> children);

    /**
     * Declares named Pods as the members of a stateful service. Missing ones are created at once. One whose spec has
     * changed is evicted and created again, and if it is healthy, only while all the others are ready.
     *
     * <p>A pass that does not call this at all keeps the members. To end a roll, declare it with none. Pods that an
     * earlier version of the operator declared with {@code apply} are rolled once. A member with
     * {@link ChildOption#RETAIN} cannot be rolled, and {@code Ready} says so.
     *
     * <pre>{@code
     * pass.roll(pods).last(site.name() + "-0");
     * }</pre>
     */
    default Roll roll(Collection<V1Pod> members) {
        return roll("members", members);
    }

    /**
     * As {@link #roll(Collection)}, for a pass with several groups of members. Each group rolls by itself.
     *
     * <pre>{@code
     * pass.roll("caches", pods);
     * }</pre>
     */
    Roll roll(String group, Collection<V1Pod> members);
}
