package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;

/**
 * Converts one version of a custom kind to and from its hub, the version that all others go through. Reckon carries
 * over the metadata and the conditions, a status that the result lacks, and in an annotation, whatever the result
 * cannot hold. What the annotation holds is restored on the way back, unless what it came with has changed.
 *
 * <p>All annotations of an object together may take 256 KB. A write that needs more is refused if it has to be
 * converted, or if the kind has a defaulter or a validator.
 *
 * <p>For a server-side apply, the API server also sends parts of objects. Reckon gives them their version's defaults.
 * If the converter throws for one, Reckon passes on the fields that both versions have. Let it take a null for any
 * field, because the server removes what a converted part lacks.
 *
 * <p>It should accept every stored object. One that it throws for, or whose annotation would be too large, does not
 * stop a list. It is served with the fields that both versions have, and in that version it is neither reconciled nor
 * written. Correct it through the version that it is stored in.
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
