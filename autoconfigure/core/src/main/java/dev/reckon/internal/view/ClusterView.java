package dev.reckon.internal.view;

import dev.reckon.Remote;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Another cluster, as the connections to it stand.
 *
 * @param server its address; empty if its kubeconfig cannot be used
 * @param uid that of its {@code kube-system}; null until it has answered
 * @param secrets the first few that lead to it, each as {@code namespace/name}
 * @param cause why it is in that state; empty if it is connected
 * @param resources how many use it
 */
public record ClusterView(
        String server,
        @Nullable String uid,
        List<String> secrets,
        Remote.State state,
        String cause,
        Instant since,
        int resources) {}
