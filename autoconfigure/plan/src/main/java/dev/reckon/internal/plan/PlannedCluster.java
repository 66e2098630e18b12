package dev.reckon.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.cache.WatchListener;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.HttpTransport;
import dev.reckon.internal.client.RequestListener;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;

/** A cluster to which nothing is written. Its reads show the writes that were planned, and each goes into a journal. */
final class PlannedCluster {
    private static final ThreadLocal<Journal> OF_THREAD = new ThreadLocal<>();
    private final KubeCluster cluster;
    final DryRunGuard guard;
    // For the writes that the application makes outside a pass.
    final Journal outside;

    /** From now on the client sends only dry runs, whoever uses it. */
    PlannedCluster(
            ApiClient client,
            Settings settings,
            Clocks clocks,
            Threads threads,
            RequestListener requests,
            WatchListener watches) {
        guard = DryRunGuard.on(client);
        outside = new Journal(settings.harmlessSecretKeys());
        ApiHealth health = new ApiHealth(clocks, client.getBasePath());
        cluster = KubeCluster.over(
                new PlanTransport(
                        "",
                        new HttpTransport(client, settings, clocks, threads, health, requests),
                        clocks,
                        this::journal),
                health,
                settings,
                clocks,
                threads,
                watches,
                (same, manager, fence, listener, unconfirmed) -> ObjectWriter.Factory.SENDING.create(
                        same,
                        manager,
                        fence,
                        listener.andThen(
                                write -> journal().wrote(write.in(((PlanTransport) same.transport()).cluster))),
                        unconfirmed));
    }

    KubeCluster cluster() {
        return cluster;
    }

    /** Runs an action whose writes on this thread go into a journal. */
    void recording(Journal journal, Runnable action) {
        OF_THREAD.set(journal);
        try {
            action.run();
        } finally {
            OF_THREAD.remove();
        }
    }

    private Journal journal() {
        return requireNonNullElse(OF_THREAD.get(), outside);
    }
}
