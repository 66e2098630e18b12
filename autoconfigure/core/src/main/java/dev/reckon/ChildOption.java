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
    /** An existing object of the same name is taken over, unless another owner controls it. */
    ADOPT,
    /**
     * The child is replaced when the server refuses an update but would accept a new object. A StatefulSet keeps its
     * Pods and claims, and a Pod is evicted. A child that holds data also needs {@link #DISCARD_DATA}.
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
