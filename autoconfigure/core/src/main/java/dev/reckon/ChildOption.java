package dev.reckon;

/**
 * Departures from the cautious defaults for children; see {@link Children#with}.
 *
 * <pre>{@code
 * pass.with(ChildOption.RETAIN, ChildOption.ADOPT).apply(site.name() + "-archive", new V1ConfigMap());
 * }</pre>
 */
public enum ChildOption {
    /**
     * Reckon never deletes the child, whatever other options it has, and it outlives its primary. The annotation
     * {@code helm.sh/resource-policy: keep} means the same.
     */
    RETAIN,
    /**
     * An existing object of the same name is taken over, unless another owner controls it.
     *
     * <p>The fields of kubectl and Helm are taken over too, so what they have set and you do not declare is removed.
     * The exceptions are labels, annotations, {@code replicas}, the data of ConfigMaps and Secrets, and all fields of
     * claims, volumes, Namespaces and CRDs.
     *
     * <p>An object that another primary has retained or orphaned can be taken once that primary is gone. If the
     * operator may not {@code get} that primary, {@code Ready} says which annotation to remove.
     */
    ADOPT,
    /**
     * The child is replaced when the server refuses an update but would accept a new object. A StatefulSet keeps its
     * Pods and claims, and a Pod is evicted. A child that holds data also needs {@link #DISCARD_DATA}.
     *
     * <p>The new object keeps the {@code replicas} that someone else has set. Without this option, {@code Ready} gives
     * the server's cause, and the same apply is not sent again for a minute.
     */
    RECREATE,
    /**
     * The child is pruned although it may hold data, as a claim or a custom resource may, or is a Job that is still
     * running.
     */
    PRUNE,

    /** With {@link #RECREATE}, a child is replaced although it may hold data. All that it holds is lost. */
    DISCARD_DATA,

    /**
     * A claim, volume, snapshot, Namespace or CRD is deleted with its primary. Without this, {@link #PRUNE} or
     * {@link #DISCARD_DATA}, it stays, and a primary of the same name takes it back.
     */
    CASCADE
}
