package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.observe.EventSink;
import dev.reckon.internal.observe.ReconcilerHistory;
import dev.reckon.internal.reconcile.Binding;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.ReconcilerView;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One reconciler at work. */
public final class Controller {
    private final OperatorSpec spec;
    private final Settings.Tuning tuning;
    private final KubeCluster cluster;
    private final ReconcilerHistory history;
    private final Dispatcher dispatcher;
    private @Nullable PassReporter reporter;
    private @Nullable Workers workers;
    private long nextResync;

    public Controller(
            OperatorSpec spec,
            Settings settings,
            KubeCluster cluster,
            ReconcilerHistory history,
            Leadership leadership) {
        this.spec = spec;
        this.tuning = requireNonNull(settings.reconcilers().get(spec));
        this.cluster = cluster;
        this.history = history;
        this.dispatcher = new Dispatcher(spec, settings.shard(), cluster, history, leadership);
        cluster.health()
                .onRecovery(() -> dispatcher.change(
                        () -> dispatcher.queue.expedite(trigger -> trigger.type() == Cause.Type.RETRY, now())));
    }

    /** Returns the fence of the pass that runs on this thread, if one does. */
    public static @Nullable Fence currentPass() {
        return Workers.CURRENT.get();
    }

    public OperatorSpec spec() {
        return spec;
    }

    public ReconcilerFeeds sources() {
        return dispatcher.sources();
    }

    public ReconcilerHistory history() {
        return history;
    }

    public void start(Reconciler<?> reconciler, EventSink events, Threads threads, ObservationRegistry observations) {
        Binding binding = new Binding(spec, reconciler, cluster, sources(), events);
        reporter = new PassReporter(binding, dispatcher, tuning.backoff());
        workers = new Workers(binding, dispatcher, reporter, tuning, threads, observations);
        workers.start();
    }

    public boolean isSynced() {
        return sources().required().stream().allMatch(Feed::isSynced);
    }

    /**
     * Does what is due: starts or ends a term, times out passes, and resyncs. Called by one thread, often.
     *
     * @param since when the term began; passes start only on lists that began no earlier
     */
    public void tick(long term, long since) {
        if (dispatcher.term() != term && dispatcher.term() != 0) {
            dispatcher.enter(0);
        }
        if (dispatcher.term() != term
                && sources().required().stream()
                        .filter(feed -> !feed.catchUp(since))
                        .toList()
                        .isEmpty()) {
            sources().requireListsSince(since);
            planResync();
            dispatcher.enter(term);
        }
        if (dispatcher.term() != 0 && now() >= nextResync) {
            planResync();
            dispatcher.change(() -> dispatcher
                    .resources
                    .all()
                    .forEach(each -> dispatcher.add(each, Trigger.of(Cause.Type.RESYNC), WorkQueue.Priority.BACKLOG)));
        }
        dispatcher.lock.lock();
        try {
            for (ActivePass run : dispatcher.running.values()) {
                if (!run.timedOut
                        && !run.returned
                        && now() - run.startedAt > tuning.passTimeout().toNanos()) {
                    requireNonNull(workers).timeOut(run);
                }
            }
            requireNonNull(reporter).expireLoops();
        } finally {
            dispatcher.lock.unlock();
        }
        history.expire();
    }

    public boolean enqueue(Ref ref, String reason) {
        return dispatcher.term() != 0
                && withResource(ref, resource -> dispatcher.add(resource, manual(reason), WorkQueue.Priority.NEW));
    }

    public boolean pause(Ref ref, boolean paused) {
        return withResource(ref, resource -> {
            resource.entry.paused(paused);
            dispatcher.queue.pause(ref, paused, now());
            if (!paused) {
                dispatcher.add(resource, manual("resumed"), WorkQueue.Priority.NEW);
            }
        });
    }

    public void stopTaking() {
        dispatcher.stopTaking();
    }

    /** Waits for the running passes, and fences those that outlast a time. */
    public void drain(long deadline) throws InterruptedException {
        dispatcher.drain(deadline);
    }

    public int queueDepth() {
        return dispatcher.locked(() -> dispatcher.queue.depth(now()));
    }

    public int busyWorkers() {
        return dispatcher.locked(() -> (int) dispatcher.running.values().stream()
                .filter(run -> !run.timedOut)
                .count());
    }

    public ReconcilerView view() {
        return history.view(queueDepth(), busyWorkers(), tuning.workers());
    }

    private boolean withResource(Ref ref, Consumer<ResourceState> action) {
        return dispatcher.locked(() -> {
            ResourceState resource = dispatcher.resources.named(ref);
            if (resource != null) {
                dispatcher.change(() -> action.accept(resource));
            }
            return resource != null;
        });
    }

    private void planResync() {
        nextResync = now()
                + (long)
                        (tuning.resync().toNanos() * ThreadLocalRandom.current().nextDouble(0.9, 1));
    }

    private static Trigger manual(String reason) {
        return new Trigger(Cause.Type.MANUAL, null, Texts.shorten(reason));
    }

    private long now() {
        return cluster.clocks().nanos();
    }
}
