package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.Optional;

/**
 * Another cluster, as one pass uses it. Reads, writes and children work as they do on the {@link Pass}, and a name
 * without a namespace means that of the kubeconfig's context, or else {@code default}.
 *
 * <p>Primaries whose kubeconfigs are equal share one connection and its watches, which close when nothing uses them.
 * With a proxy or a {@code tls-server-name}, each watch takes a thread. Reckon connects to 32 new clusters at a time,
 * and each has 10 s to answer. A pass that waits for another cluster for over half a second gives up its place among
 * the workers, up to 32 such passes for each reconciler.
 *
 * <pre>{@code
 * Remote spoke = pass.cluster(name, "value");
 * spoke.applyAll(objects);
 * }</pre>
 *
 * <p>Children can be declared whatever its {@link #state}. While it is not connected they are not ready, nothing is
 * pruned there, and the pass goes on. Reads and other writes throw {@link ClusterException} then, so ask for the state
 * before them.
 */
public interface Remote extends Cluster, Children {
    /** Whether a cluster can be used. The primary gets a pass when that changes. */
    enum State {
        /** It has not answered yet. */
        CONNECTING,
        /** It can be used. */
        CONNECTED,
        /** It refuses the connection, hangs, or answers with errors of its own. */
        UNREACHABLE,
        /** It does not accept the credential, which may have expired. */
        UNAUTHORIZED,
        /** The credential may not read the namespace {@code kube-system}. */
        FORBIDDEN,
        /** The Secret is missing, or has no kubeconfig that Reckon can or will use. */
        INVALID
    }

    /** Returns its state, which a failure during the pass changes. */
    State state();

    /** Returns why it is not connected, or an empty text. It is free of the kubeconfig's secrets. */
    String cause();

    /** As {@link Pass#get(Class, String)}. */
    <T extends KubernetesObject> Optional<T> get(Class<T> kind, String name);

    /** As {@link Pass#owned}. */
    <T extends KubernetesObject> List<T> owned(Class<T> kind);
}
