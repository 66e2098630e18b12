package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A child declared in the current pass.
 *
 * <pre>{@code
 * Child<V1ConfigMap> first = pass.apply("first", data("1"))
 *         .readyWhen("an address", map -> map.getData().containsKey("address"));
 * }</pre>
 *
 * @param <T> its kind
 */
public interface Child<T extends KubernetesObject> {
    /** Returns its name, whether or not it exists yet. */
    String name();

    /**
     * Returns it as stored; empty before its creation, while a foreign object has its name, and once a Job has expired.
     */
    Optional<T> get();

    /** Returns whether it is ready. */
    boolean isReady();

    /**
     * Replaces the built-in test of readiness, and returns this child. Call it before passing the child to
     * {@link Children#after}. Once a child has been declared after this one, it is an error.
     *
     * @param what what the child lacks until then, as in {@code "an IP address"}
     */
    Child<T> readyWhen(String what, Predicate<T> ready);
}
