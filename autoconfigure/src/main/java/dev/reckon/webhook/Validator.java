package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Judges objects of a kind. An update is refused only for what is new in it, so an object that is invalid already can
 * still be labelled, finalized and mended.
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
     * Reports why an object may not be deleted. While the operator is down, a validator that overrides this holds every
     * deletion of the kind.
     *
     * @throws Exception to refuse this one request
     */
    default void validateDeletion(T object, Admission<T> admission) throws Exception {}
}
