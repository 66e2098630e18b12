package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Judges objects of a kind. A refusal of a value that an update leaves unchanged is dropped, so an object that is
 * invalid already can still be labelled, finalized and mended. That does not go for a refusal made after a look at the
 * user or at the old object.
 *
 * <p>A refusal is dropped if the old object draws the same one, and the value at its path is unchanged. If the object
 * has nothing at that path, its nearest parent that exists has to be unchanged.
 *
 * <p>A validator also judges {@code kubectl scale}, as an update of the whole object, and a Pod's resize and ephemeral
 * containers. For a custom kind it goes by the class's {@link dev.reckon.schema.Scale}, or else by
 * {@code spec.replicas}. If the hook has {@link Webhook#labels}, a scaling or an eviction passes while the operator is
 * down, since the server cannot tell whose it is. No hook sees the other subresources, such as the status or a binding.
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
