package dev.reckon;

import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Pods of a stateful service, which are brought up to date one at a time. It keeps no position: each pass works out
 * the next step from the Pods as they are, and takes it once {@code reconcile} has returned.
 *
 * <p>A member is outdated when its declared {@code spec} has changed, or an input of {@code restartingOn} has. A Pod
 * that exists only ever gets its labels and annotations, so whatever admission has made of its spec stays. Each pass
 * stops at most one Pod, and chooses in this order:
 *
 * <ul>
 *   <li>One that has ended, without waiting for the others. If it keeps ending, it waits ever longer, up to 5 minutes.
 *   <li>One that is outdated or no longer a member, and is not ready or fails your {@link Child#readyWhen readyWhen}.
 *       It goes while no other is in flight, or once it has been unready for {@link #brokenAfter}. Members that fail
 *       only {@code readyWhen} may be serving, so after that time they still go one by one.
 *   <li>A healthy one that is no longer a member, while all the others are ready. These have no set order, so drop one
 *       in each pass if it matters.
 *   <li>A healthy one that is outdated, while all the others are ready, in the order of their declaration.
 * </ul>
 *
 * <p>The member named by {@link #last} goes after the other Pods of its sort. A member is in flight from its stop until
 * it is ready. It is not stopped if the API server would refuse its replacement, if that would not fit a quota even
 * without the old Pod, or if something that it comes {@code after} is not ready. Of the claims among those, it waits
 * only for the ones that it mounts.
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
     * Sets what precedes the eviction of a member whose containers run, and returns this roll. It is also asked about a
     * member that is not ready, since that may be replaying its log. A plan does not call it.
     */
    Roll beforeStop(Hook hook);

    /**
     * Sets what precedes the end of a Pod that is no longer among the members, and returns this roll. If someone else
     * has deleted that Pod, the hook gets one with only its name and namespace, and its claims wait for the answer. A
     * plan does not call it.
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
