package dev.reckon.testing;

import static java.util.Objects.requireNonNull;

import dev.reckon.Reconciler;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.WatchListener;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.PretendWriter;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Carryover;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.TypedReconciler;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.models.V1StorageClass;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Runs one pass of the real engine over given objects, with writes that go nowhere. */
final class SinglePass {
    /**
     * What came of it.
     *
     * @param objects all of them, as the pass left them
     */
    record Ended(PassOutcome outcome, Map<ObjectKey, StoredObject> objects, List<String> events) {}

    private SinglePass() {}

    /** The first of the objects is the primary. */
    static Ended run(
            Reconciler<?> reconciler,
            OperatorSpec spec,
            List<StoredObject> objects,
            Set<KindId> absent,
            boolean namespaceTerminating) {
        Clocks clocks = Clocks.system();
        MemoryCluster memory = MemoryCluster.of(clocks, objects);
        List<KindId.KindInfo> served = Stream.concat(spec.classes().stream(), Stream.of(V1StorageClass.class))
                .map(KindId::info)
                .filter(kind -> !absent.contains(kind.id()))
                .toList();
        Settings settings = Settings.ofTest(List.of(spec), List.of());
        KubeCluster cluster = KubeCluster.over(
                new FixedTransport(served, memory, namespaceTerminating),
                new ApiHealth(clocks, ""),
                settings,
                clocks,
                new Threads(Thread::new),
                WatchListener.NONE,
                (same, manager, fence, listener, unconfirmed) -> new PretendWriter(memory, write -> {
                    show(write, same.caches());
                    listener.accept(write);
                }));
        ReconcilerFeeds feeds = new ReconcilerFeeds(spec, LabelSelector.ALL, cluster.caches(), (change, origin) -> {});
        reconciler.setUp(feeds.setup());
        List<String> events = new ArrayList<>();
        EventRecorder recorder = (subject, warning, reason, message) ->
                events.add((warning ? "Warning " : "Normal ") + reason + ": " + message);
        cluster.caches().start();
        try {
            PassInput input = new PassInput(
                    requireNonNull(memory.entries().get(0).state()),
                    Carryover.NONE,
                    false,
                    false,
                    false,
                    PassInput.Deletion.CASCADING,
                    List.of());
            PassOutcome outcome = new Reconciliation(
                            TypedReconciler.of(reconciler, spec),
                            cluster,
                            settings,
                            feeds,
                            new RecordKeys(cluster, settings),
                            new RestartPlaces(0, cluster.clocks()),
                            recorder,
                            Effects.RUN,
                            Family.Factory.AT_HOME)
                    .pass(input, PassGuard.of(Fence.OPEN), write -> {})
                    .run();
            Map<ObjectKey, StoredObject> left = new LinkedHashMap<>();
            memory.entries().stream()
                    .map(MemoryCluster.Entry::state)
                    .filter(Objects::nonNull)
                    .forEach(object -> left.put(object.key(), object));
            return new Ended(outcome, left, events);
        } finally {
            cluster.caches().stop();
        }
    }

    private static void show(WriteResult write, Caches caches) {
        StoredObject after = write.after();
        if (after != null) {
            caches.learn(after);
        } else {
            caches.bury(requireNonNull(write.before()));
        }
    }
}
