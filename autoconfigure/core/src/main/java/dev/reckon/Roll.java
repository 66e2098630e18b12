package dev.reckon;

import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Pods of a stateful service, which are brought up to date one at a time. It keeps no position: each pass works out
 * the next step from the Pods as they are, and takes it once {@code reconcile} has returned.
 *
 * <pre>{@code
 * Roll roll = pass.after(peers)
 *         .roll(staying.map(make::pod).toList())
 *         .last(etcd.leader())
 *         .beforeStop(etcd::handOver)
 *         .beforeRemoval(etcd::remove);
 * }</pre>
 */
public interface Roll {
    /** Readies a member for what comes. It may be called again at any time, so it must be safe to repeat. */
    @FunctionalInterface
    interface Hook {
        /** Returns false to be asked again in a second. What it throws fails the pass. */
        boolean prepare(V1Pod member) throws Exception;
    }

    /** Lets one member go after the other healthy ones, and returns this roll. Null or an unknown name is nobody. */
    Roll last(@Nullable String member);

    /**
     * Sets what precedes the eviction of a member whose containers run, ready or not, and returns this roll. A plan
     * does not call it.
     */
    Roll beforeStop(Hook hook);

    /**
     * Sets what precedes the end of a Pod that is no longer among the members, and returns this roll. If someone else
     * has deleted that Pod, the hook gets one with only its name and namespace. A plan does not call it.
     */
    Roll beforeRemoval(Hook hook);

    /**
     * Sets for how long the first member on a new version must stay ready before another is stopped, and returns this
     * roll. The default is 10 s.
     */
    Roll minReady(Duration time);

    /**
     * Sets for how long a member must have been unready before it no longer waits for the others, and returns this
     * roll. The default is 2 minutes.
     */
    Roll brokenAfter(Duration time);

    /** Returns the members, in the order given. One that waits for its turn is not ready. */
    List<Child<V1Pod>> members();
}
