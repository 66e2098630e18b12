package dev.reckon.webhook;

import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.Optional;

/**
 * One request that a {@link Defaulter} or a {@link Validator} is asked about. To read other objects, inject
 * {@link dev.reckon.Cluster}.
 *
 * @param <T> the kind
 */
public interface Admission<T extends KubernetesObject> {
    /** Returns the object as it is stored; empty for a creation. */
    Optional<T> oldObject();

    /** Returns the name of the user who asks. */
    String user();

    /** Returns that user's groups. */
    List<String> groups();

    /** Returns whether nothing will be stored. */
    boolean isDryRun();

    /**
     * Refuses the request, and returns, so that further fields can be reported.
     *
     * @param field a path such as {@code spec.ports[0].name}
     */
    void refuse(String field, String message);

    /** Sends the user a warning, whether or not the request is refused. */
    void warn(String message);
}
