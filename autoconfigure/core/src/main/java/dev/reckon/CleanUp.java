package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Implemented by a {@link Reconciler} that has something to undo outside the cluster. Reckon puts a finalizer on each
 * primary before its first pass.
 *
 * <pre>{@code
 * public void cleanUp(Site site, Pass pass) {
 *     cdn.remove(site.name());
 * }
 * }</pre>
 *
 * @param <T> the primary kind
 */
public interface CleanUp<T extends KubernetesObject> {
    /**
     * Runs when the resource is being deleted, before its children are. It must be safe to repeat, and should expect
     * its inputs to be gone. {@link Pass#waitFor} holds the deletion.
     *
     * @throws Exception to hold the deletion and be retried with backoff
     */
    void cleanUp(T resource, Pass pass) throws Exception;
}
