package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Judges objects of a kind. A refusal of a value that an update leaves unchanged is dropped, so an object that is
 * invalid already can still be labelled, finalized and mended. That does not go for a refusal made after a look at the
 * user or at the old object.
 *
 * @param <T> the kind
 */
public interface Validator<T extends KubernetesObject> {
    /**
     * Reports what is wrong with an object that is created or updated. It may be asked about the old object too.
     *
     * @throws Exception to refuse this one request
     */
    void validate(T object, Admission<T> admission) throws Exception;

    /**
     * Reports why an object may not be deleted, or a Pod evicted. While the operator is down, a validator that
     * overrides this holds every deletion of the kind.
     *
     * @throws Exception to refuse this one request
     */
    default void validateDeletion(T object, Admission<T> admission) throws Exception {}
}
