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
 *     }
 * }
 * }</pre>
 *
 * @param <T> the primary kind
 */
public interface Reconciler<T extends KubernetesObject> {
    /**
     * Runs one pass. It is not called for a resource that is being deleted; see {@link CleanUp}.
     *
     * @param resource a private copy; changes to it and to its status are written when this method returns normally
     * @param pass reads, writes and children; valid until this method returns
     * @throws Exception to report {@code Ready=False} and be retried with backoff
     */
    void reconcile(T resource, Pass pass) throws Exception;

    /** Adds indexes and mapped watches. Called once, before the first pass. */
    default void setUp(Setup setup) {}
}
