package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Fills in objects of a kind as they are created or updated. Fields that the class lacks stay as they are.
 *
 * <p>A default that the stored object would get too is left out of an update, because it may hit a field that cannot
 * change. A custom resource still gets it with an edit outside its metadata. A Pod is defaulted only when it is
 * created.
 *
 * @param <T> the kind
 */
public interface Defaulter<T extends KubernetesObject> {
    /**
     * Changes an object, which may have no name yet. It must be safe to repeat, and do nothing else.
     *
     * @throws Exception to refuse this one request
     */
    void applyDefaults(T object, Admission<T> admission) throws Exception;
}
