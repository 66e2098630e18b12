package dev.reckon;

import java.util.Set;

/**
 * The application's reconcilers, as a bean. Methods that take a reconciler's name throw
 * {@link IllegalArgumentException} for an unknown one.
 *
 * <pre>{@code
 * registry.enqueue("site", new Ref("shop", "home"), "the CDN has finished");
 * }</pre>
 */
public interface ReconcilerRegistry {
    /** Returns the names of the enabled reconcilers. */
    Set<String> names();

    /** Returns whether this replica runs passes now. Without leader election, it does from start to shutdown. */
    boolean isLeader();

    /**
     * Asks for a pass, as when something outside the cluster has changed. That pass also tries again what the API
     * server has refused lately.
     *
     * @param reason what the dashboard shows as the cause
     * @return false if the resource is unknown, or this replica is not the leader
     */
    boolean enqueue(String reconciler, Ref resource, String reason);

    /**
     * Runs no further pass for a resource until {@link #resume}. The pause is an annotation on it, so it outlasts a
     * restart and a failover.
     *
     * @return false if the resource is unknown
     * @throws ClusterException if the annotation cannot be written
     */
    boolean pause(String reconciler, Ref resource);

    /**
     * Ends a pause by the annotation, and asks for a pass.
     *
     * @return false if the resource is unknown
     */
    boolean resume(String reconciler, Ref resource);
}
