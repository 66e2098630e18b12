package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One run of a reconciler for one resource, its primary. Every read is tracked: when what was read changes, appears or
 * goes, the primary gets another pass. A bare name means the primary's namespace, unless the kind is cluster-scoped.
 * Use a pass from one thread at a time. If a call throws, the pass counts as that failure, even if the reconciler
 * catches it.
 *
 * <pre>{@code
 * V1Secret settings = pass.require(V1Secret.class, site.spec().settings());
 * if (!cdn.publish(site.name(), settings.getData().get("token"))) {
 *     pass.waitFor("the CDN to publish the site");
 *     return;
 * }
 * pass.requeueAfter(Duration.ofMinutes(5));
 * }</pre>
 */
public interface Pass extends Cluster, Children {
    /** Returns an object in the primary's namespace, if it exists. */
    <T extends KubernetesObject> Optional<T> get(Class<T> kind, String name);

    /** Returns an object. If it is missing, the pass ends here with {@code Ready=False} until it appears. */
    <T extends KubernetesObject> T require(Class<T> kind, Ref ref);

    /** As {@link #require(Class, Ref)}, in the primary's namespace. */
    <T extends KubernetesObject> T require(Class<T> kind, String name);

    /** Returns the primary's children of a kind, terminating ones included, oldest first. */
    <T extends KubernetesObject> List<T> owned(Class<T> kind);

    /**
     * Creates an object, by default in the primary's namespace. If its kind is among {@link Operator#owns}, it becomes
     * a child that goes with the primary, but is neither pruned nor restored.
     */
    @Override
    <T extends KubernetesObject> T create(T object);

    /** Asks for another pass after a delay at the latest. Of several delays, the shortest counts. */
    void requeueAfter(Duration delay);

    /**
     * Reports {@code Ready=False} without an error, and keeps this pass from pruning. The method returns. Unless
     * {@link #requeueAfter} sets the pace, the primary is looked at again after a second, and then ever less often.
     *
     * @param what completes "Waiting for", as in {@code "the backup to finish"}
     */
    void waitFor(String what);

    /**
     * Sets a condition of your own on the primary. Its {@code lastTransitionTime} moves only when {@code status} does.
     *
     * @param reason one word in CamelCase
     */
    void condition(String type, boolean status, String reason, String message);

    /** Raises a Kubernetes Event of type {@code Normal} on the primary. Repeats are merged, and it never blocks. */
    void event(String reason, String message);

    /** As {@link #event}, with the type {@code Warning}. */
    void warning(String reason, String message);
}
