package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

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

    /**
     * Declares this primary's entry in a list in the status of another object, which other controllers write too. Like
     * a child, it is written if it differs, and removed once it is no longer declared or the primary goes. The other
     * items stay exactly as they are. An entry that the server refuses is retried later, and does not fail the pass.
     *
     * <pre>{@code
     * pass.statusEntry(route, "parents", Map.of("controller", NAME, "router", router.name()), Map.of("accepted", accepted));
     * }</pre>
     *
     * @param object of a kind in {@link Operator#writesStatusOf}
     * @param list its path under {@code status}
     * @param key the fields that make an item this primary's, such as the controller's name and the primary's. <b>Every
     *     item that has them is replaced, and later removed.</b> A field of a nested object is written as a path, such
     *     as {@code parentRef.name}.
     * @param entry a record or a map with the item's other fields. In its {@code conditions},
     *     {@code lastTransitionTime} moves only when {@code status} does.
     */
    default void statusEntry(KubernetesObject object, String list, Map<String, ?> key, Object entry) {
        throw new UnsupportedOperationException("statusEntry");
    }

    /**
     * Says that this pass declares every child that the primary should have, and every status entry, so that the others
     * may be deleted when it ends. Call it after the last declaration. It needs {@link Pruning#EXPLICIT}.
     *
     * <p>Nothing is deleted if the pass fails, if a list that it read left out an object that does not fit its class,
     * or while a child that may replace the old one is not ready.
     */
    default void prune() {
        throw new UnsupportedOperationException("prune");
    }

    /** Asks for another pass after a delay at the latest. Of several delays, the shortest counts. */
    void requeueAfter(Duration delay);

    /**
     * Reports {@code Ready=False} without an error, and keeps this pass from inferred pruning. The method returns.
     * Unless {@link #requeueAfter} sets the pace, the primary is looked at again after a second, and then ever less
     * often.
     *
     * @param what completes "Waiting for", as in {@code "the backup to finish"}
     */
    void waitFor(String what);

    /**
     * Evicts a Pod, and never a later one of its name. If a disruption budget refuses, the pass {@linkplain #waitFor
     * waits for} that budget, and the method returns false.
     *
     * @return whether the Pod is gone or going
     */
    default boolean evict(V1Pod pod) {
        throw new UnsupportedOperationException("evict");
    }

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

    /** As {@link #requeueAfter}, up to a fifth sooner at random, so that many resources do not poll at once. */
    default void pollEvery(Duration period) {
        requeueAfter(period.minus(
                period.dividedBy(5000).multipliedBy(ThreadLocalRandom.current().nextInt(1000))));
    }

    /** As {@link #condition}, with the status {@code Unknown}. */
    default void conditionUnknown(String type, String reason, String message) {
        throw new UnsupportedOperationException("conditionUnknown");
    }

    /** Removes a condition of your own from the primary. */
    default void removeCondition(String type) {
        throw new UnsupportedOperationException("removeCondition");
    }

    /** Returns whether the cluster serves a declared kind. The primary gets a pass when that changes. */
    default boolean serves(Class<? extends KubernetesObject> kind) {
        throw new UnsupportedOperationException("serves");
    }

    /**
     * Returns whether the primary's namespace is being deleted, so that nothing can be created in it. It costs a
     * request, and is not tracked.
     */
    default boolean isNamespaceTerminating() {
        throw new UnsupportedOperationException("isNamespaceTerminating");
    }

    /**
     * Makes something outside the cluster once, and returns its ID. The key is stored in the primary's record before
     * the call, and is the same on every retry. The result is stored at once, and returned from then on with no call.
     * It must be no secret.
     *
     * @param name tells it from other things of this primary: up to 63 letters, digits, dots and dashes
     * @param call must give the same thing for the same key. A {@link TerminalException} from its first attempt means
     *     that nothing was made.
     */
    default <E extends Exception> String remember(String name, IdempotentCall<E> call) throws E {
        throw new UnsupportedOperationException("remember");
    }

    /**
     * Returns what {@link #remember} has stored. Before {@link CleanUp#cleanUp} runs, every call that has no result is
     * repeated, since its thing may exist. To find those calls, {@link Reconciler#reconcile} is run with no writes. If
     * one cannot be repeated, this throws, and the deletion waits.
     */
    default Optional<String> remembered(String name) {
        throw new UnsupportedOperationException("remembered");
    }

    /** Drops a result of {@link #remember}, whose next call then has a new key. A call with no result keeps its key. */
    default void forget(String name) {
        throw new UnsupportedOperationException("forget");
    }

    /**
     * Stores the primary's status and your conditions now, and goes on. Call it after a step that the next pass must
     * know of, such as a change of leader. The status is stored even if the primary has been edited meanwhile or the
     * pass fails later, under the generation that this pass works from. Until the pass ends, {@code Ready} is false if
     * it was last reported for an earlier generation.
     */
    default void checkpoint() {
        throw new UnsupportedOperationException("checkpoint");
    }

    /**
     * Returns the spec with which the primary was last ready. It needs {@link Operator#keepsSpec}, and outlasts
     * restarts. It is empty until the primary has been ready, and after the class has changed so that the old spec does
     * not fit.
     *
     * @param <S> the type of the primary's spec
     */
    default <S> Optional<S> lastReadySpec() {
        throw new UnsupportedOperationException("lastReadySpec");
    }

    /**
     * Returns whether this pass belongs to a plan, so that its writes to the cluster are dry runs. A reconciler that is
     * {@linkplain Operator#plannable plannable} must then change nothing outside it either. Having asked, call
     * {@link #outsideChange} or {@link #noOutsideChange}, or the plan answers that it could not tell.
     */
    default boolean isPlan() {
        return false;
    }

    /**
     * Tells a plan of a change outside the cluster that a real pass would make. The plan lists it, and counts it as a
     * change. In a real pass it does nothing.
     *
     * @param what a sentence, such as "The quota goes from 100 to 1."
     */
    default void outsideChange(String what) {}

    /**
     * Tells a plan that a real pass would change nothing outside the cluster, unless {@link #outsideChange} says so.
     */
    default void noOutsideChange() {}

    /**
     * A call to the outside that makes one thing for each key.
     *
     * @param <E> what it throws
     */
    @FunctionalInterface
    interface IdempotentCall<E extends Exception> {
        /** Makes the thing, or finds the one that was made with this key, and returns its ID. */
        String call(String key) throws E;
    }
}
