package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Brings the cluster in line with one resource, its primary. It never runs twice at once for one resource.
 *
 * <pre>{@code
 * @Operator(owns = V1ConfigMap.class)
 * class ThemeOperator implements Reconciler<Site> {
 *     @Override
 *     public void reconcile(Site site, Pass pass) {
 *         pass.apply(site.name() + "-theme", new V1ConfigMap().putDataItem("name", site.spec().theme()));
 *         pass.prune();
 *     }
 * }
 * }</pre>
 *
 * @param <T> the primary kind
 */
public interface Reconciler<T extends KubernetesObject> {
    /**
     * Runs one pass. A resource that is being deleted gets a {@link CleanUp} instead. For such a one, this runs only as
     * in a plan: to find a call of {@link Pass#remember} that has no result, or the options of its last edit.
     *
     * @param resource a private copy; changes to it and to its status are written when this method returns normally
     * @param pass reads, writes and children; valid until this method returns
     * @throws Exception to report {@code Ready=False} and be retried with backoff
     */
    void reconcile(T resource, Pass pass) throws Exception;

    /**
     * Sets the part of the status that must stay true however {@link #reconcile} ends, such as replica counts. It runs
     * after that method and the pruning, and not while the resource is paused.
     *
     * @param resource as {@code reconcile} left it, or if that threw, as it was read
     * @param pass for reads and conditions only
     * @throws Exception to fail the pass
     */
    default void observe(T resource, Pass pass) throws Exception {}

    /**
     * Returns whether a resource is this reconciler's, as by a class name in its spec. One that is not gets no pass, no
     * write and no Event. One that stops being so loses this reconciler's status entries, and keeps its children.
     * {@link CleanUp#cleanUp} still runs when it is deleted.
     *
     * <p>It is asked before each pass, and on a standby too, so it must be quick and change nothing. If the answer
     * depends on another object, wake the resource with {@link Setup#watch}.
     *
     * <p>Its record and the conditions that were last written stay too. The finalizer stays only for a clean-up, for a
     * child with no owner reference, or for one that may hold data.
     *
     * <p>If this method throws, or the object does not fit its class, Reckon cannot tell whose it is. The failure shows
     * in the log and on the dashboard, and in the status only if this reconciler has written to the resource before.
     */
    default boolean handles(T resource) {
        return true;
    }

    /**
     * Returns whether a resource is paused, as by a field of its spec. Then nothing is done for it, not even its
     * clean-up. The annotation {@code reckon.dev/paused: "true"} pauses it too.
     */
    default boolean isPaused(T resource) {
        return false;
    }

    /** Adds indexes and mapped watches. Called once, before the first pass. */
    default void setUp(Setup setup) {}
}
