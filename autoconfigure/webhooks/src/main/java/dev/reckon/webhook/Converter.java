package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Converts one version of a custom kind to and from its hub, the version that all others go through. Reckon carries
 * over the metadata and the conditions, a status that the result lacks, and in an annotation, whatever the result
 * cannot hold. It should accept every stored object, since one that it throws for cannot be listed.
 *
 * @param <S> one version
 * @param <H> the hub, the same for all converters of a kind
 */
public interface Converter<S extends KubernetesObject, H extends KubernetesObject> {
    /** Returns a new object of the hub's version. */
    H toHub(S object);

    /** Returns a new object of the other version. */
    S fromHub(H object);
}
