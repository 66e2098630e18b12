package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.ClusterException;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Pause;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.TypedReconciler;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.Migration;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Threads;
import io.micrometer.observation.ObservationRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One reconciler at work: its feeds, its dispatcher and its workers. */
public final class Controller {

    private final OperatorSpec spec;
    private final Settings settings;
    private final Settings.Tuning tuning;
    private final KubeCluster cluster;
    private final ReconcilerFeeds feeds;
    private final Dispatcher dispatcher;
    private final MappedEvents mapped;
    private final Threads threads;
    private final Strays strays;
    private final HoldKeeper holds;
    private @Nullable Workers workers;
    // The reconciler, if it overrides handles and this replica can be a standby. A standby runs no passes, so it has
    // to ask handles itself.
    private volatile @Nullable TypedReconciler<?> sharing;
    private long nextResync;

    /** The function gives each new primary a listener. */
    public Controller(
            OperatorSpec spec,
            Settings settings,
            KubeCluster cluster,
            Leadership leadership,
            Threads threads,
            OwnWrites ownWrites,
            Function<StoredObject, ResourceListener> listeners) {
        this.settings = settings;
        this.spec = spec;
        this.tuning = requireNonNull(settings.reconcilers().get(spec));
        this.cluster = cluster;
        this.feeds = new ReconcilerFeeds(spec, settings.shard(), cluster.caches(), new Feed.Listener() {
            @Override
            public void changed(Change change, Feed.Origin origin) {
                onOther(change, origin);
            }

            @Override
            public void served(KindId kind, boolean now) {
                onServed(kind, now);
            }

            @Override
            public void denied(KindId kind) {
                feeds().readersOf(kind).forEach(primary -> concerns(primary, "The right to watch " + kind.name()));
            }
        });
        this.dispatcher = new Dispatcher(
                feeds,
                cluster,
                tuning,
                leadership,
                new ResourceStates(Marks.manager(spec.name()), ownWrites, listeners));
        this.threads = threads;
        this.holds = new HoldKeeper(feeds, cluster, leadership, threads);
        this.strays = new Strays(feeds, cluster.caches(), threads);
        this.mapped = new MappedEvents(feeds, dispatcher, threads);
        feeds.primary().listen(this::onPrimary);
        cluster.health().onRecovery(dispatcher::retryNow);
    }

    public OperatorSpec spec() {
        return spec;
    }

    public ReconcilerFeeds feeds() {
        return feeds;
    }

    /** Returns what the passes of a reconciler share. */
    public Reconciliation with(
            Reconciler<?> reconciler,
            RecordKeys keys,
            RestartPlaces places,
            EventRecorder events,
            Family.Factory families) {
        return new Reconciliation(
                TypedReconciler.of(reconciler, spec),
                cluster,
                settings,
                feeds,
                keys,
                places,
                events,
                Effects.RUN,
                families);
    }

    public void start(Reconciliation reconciliation, ObservationRegistry observations) {
        workers = new Workers(
                feeds,
                dispatcher,
                reconciliation,
                new PassReporter(reconciliation.events(), cluster.health()),
                tuning,
                cluster.clocks(),
                threads,
                observations);
        workers.start();
        if (settings.election() != null && spec.sharesPrimaries()) {
            sharing = reconciliation.reconciler();
            feeds.primary().peekAll().forEach(primary -> mapped.ask(primary.ref(), reconciliation.reconciler()));
        }
    }

    public boolean isSynced() {
        return feeds.areReady(Feed::isSynced);
    }

    /** Does what is due: starts or ends a term, times out passes, and resyncs. Called by one thread, often. */
    public void tick(long term) {
        if (dispatcher.term() != term && dispatcher.term() != 0) {
            dispatcher.enter(0);
        }
        if (dispatcher.term() != term && feeds.areReady(Feed::catchUp)) {
            planResync();
            dispatcher.enter(term);
            strays.search();
            holds.search();
        }
        if (dispatcher.term() != 0 && cluster.clocks().timerNanos() >= nextResync) {
            planResync();
            dispatcher.resync();
            strays.search();
            holds.search();
        }
        requireNonNull(workers).replaceSlowWorkers();
        dispatcher.tick();
        strays.tick(dispatcher.term() != 0);
        holds.tick(dispatcher.term());
    }

    public boolean enqueue(Ref ref, String reason) {
        return dispatcher.term() != 0 && dispatcher.enqueue(ref, Trigger.manual(reason));
    }

    /** Takes in a change in another cluster that concerns a primary. */
    public void concerns(Ref primary, Change change) {
        dispatcher.onOther(change, Set.of(primary), false);
    }

    /** Asks for a pass because something has changed that is no object. */
    public void concerns(Ref primary, String what) {
        dispatcher.enqueue(primary, Trigger.changed(what));
    }

    /** Stores a pause on a primary, or ends it. A standby may do that too, since the write is locked on a version. */
    public boolean pause(Ref ref, boolean paused) {
        StoredObject primary = feeds.primary().peek(ref);
        if (primary == null) {
            return false;
        }
        Set<String> others = settings.reconcilers().keySet().stream()
                .filter(other -> other.primaryKind().equals(spec.primaryKind()) && !other.equals(spec))
                .map(OperatorSpec::name)
                .collect(Collectors.toSet());
        Edits edits =
                new Edits(cluster, cluster.writer(Marks.MANAGER, Fence.OPEN, write -> {}, List.of()), new Redactor());
        Untyped written = edits.update(
                primary.kind(),
                ref,
                primary.as(Untyped.class),
                latest -> {
                    Map<String, String> annotations = new HashMap<>(
                            requireNonNullElse(latest.getMetadata().getAnnotations(), Map.of()));
                    annotations.compute(Marks.PAUSED, (key, stored) -> Pause.annotation(stored, spec, others, paused));
                    latest.getMetadata().setAnnotations(annotations);
                },
                false);
        String annotation = requireNonNullElse(written.getMetadata().getAnnotations(), Map.<String, String>of())
                .get(Marks.PAUSED);
        if (Pause.isNamedIn(annotation, spec) != paused) {
            throw new ClusterException(
                    0, "An admission policy or webhook has undone the change of the annotation " + Marks.PAUSED + ".");
        }
        return dispatcher.paused(ref, paused);
    }

    public void stopTaking() {
        dispatcher.stopTaking();
        mapped.stop();
    }

    /** Waits for the running passes, and aborts those that outlast a time. */
    public void drain(long deadline) throws InterruptedException {
        dispatcher.drain(deadline);
    }

    public int workers() {
        return tuning.workers();
    }

    public int queueDepth() {
        return dispatcher.queueDepth();
    }

    public int busyWorkers() {
        return (int) dispatcher.activePasses().stream()
                .filter(pass -> !pass.isReplaced())
                .count();
    }

    /** Returns how many passes have timed out and not returned. */
    public int stuckPasses() {
        return (int) dispatcher.activePasses().stream()
                .filter(ActivePass::hasTimedOut)
                .count();
    }

    private void onOther(Change change, Feed.Origin origin) {
        if (origin == Feed.Origin.FIRST_LIST || dispatcher.term() == 0) {
            return;
        }
        KindId kind = change.latest().kind();
        boolean owned = feeds.childrenOf(kind) != null;
        Set<Ref> concerned = feeds.readersOf(change);
        if (owned && change.before() == null) {
            Migration.heirOf(change.latest()).ifPresent(concerned::add);
        }
        Set<Ref> told = dispatcher.onOther(change, concerned, owned);
        if (feeds.isMapped(kind)) {
            mapped.add(change, told);
        }
    }

    private void onServed(KindId kind, boolean now) {
        feeds.awaiting(kind).forEach(ref -> dispatcher.enqueue(ref, Trigger.served(kind, now)));
    }

    private void onPrimary(Change change, Feed.Origin origin) {
        if (change.after() == null) {
            strays.departed(change.latest());
        }
        dispatcher.onPrimary(change, origin);
        holds.changed(change);
        TypedReconciler<?> reconciler = sharing;
        if (reconciler != null && dispatcher.term() == 0) {
            mapped.ask(change.latest().ref(), reconciler);
        }
    }

    private void planResync() {
        nextResync = cluster.clocks().timerNanos()
                + (long)
                        (tuning.resync().toNanos() * ThreadLocalRandom.current().nextDouble(0.9, 1));
    }
}
