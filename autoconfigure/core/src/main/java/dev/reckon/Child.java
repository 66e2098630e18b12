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

    /**
     * Returns whether it is ready.
     *
     * <p>By default, a status counts only once its {@code observedGeneration} is current, and a child is ready as
     * follows:
     *
     * <ul>
     *   <li>A claim is {@code Bound} and has its size, or its class is {@code WaitForFirstConsumer}.
     *   <li>A Deployment has all replicas updated and available, and no old one left. Past its progress deadline it has
     *       failed.
     *   <li>A StatefulSet has all replicas ready, and updated as far as its strategy goes, and no surplus one left.
     *   <li>A DaemonSet has all Pods available, and updated unless its strategy is {@code OnDelete}.
     *   <li>A ReplicaSet has all replicas ready.
     *   <li>A Job is {@code Complete}, and a Pod is {@code Ready} or has succeeded. Either can fail.
     *   <li>A Service exists, and has an address if it is a load balancer.
     *   <li>A CustomResourceDefinition is {@code Established}.
     *   <li>Anything else has no condition {@code Reconciling} that is {@code True}, and its {@code Ready} is
     *       {@code True} if it has one. It has failed if {@code Stalled} is {@code True}.
     * </ul>
     *
     * <p>A new custom object has no conditions yet. If its class is a {@link CustomResource} with a status subresource,
     * Reckon waits for its first {@code Ready} condition, unless {@link dev.reckon.schema.Crd#conditions} is false, as
     * it is on a generated class whose schema has none. With any other class, the object counts as ready until a
     * condition says otherwise.
     *
     * <p>For a Pod that crashes or cannot pull its image, the primary's {@code Ready} names the container, its
     * restarts, and since when it has waited. For a StatefulSet that is stuck on an outdated Pod, it names the Pod to
     * delete. Reckon works that out from the StatefulSet's counts, and can be wrong if several Pods are broken.
     */
    boolean isReady();

    /**
     * Returns why it is not ready, as a clause such as {@code it has not completed yet}; empty if it is ready. The text
     * is for people, and may change.
     */
    Optional<String> whyNotReady();

    /**
     * Replaces the built-in test of readiness, and returns this child. Call it before passing the child to
     * {@link Children#after}. Once a child has been declared after this one, it is an error.
     *
     * @param what what the child lacks until then, as in {@code "an IP address"}
     */
    Child<T> readyWhen(String what, Predicate<T> ready);
}
