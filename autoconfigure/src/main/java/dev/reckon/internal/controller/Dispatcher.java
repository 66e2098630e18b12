package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.ReconcilerHistory;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.reads.Dependency;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reconciler's queue, and the single lock under which events, passes and actions meet. It runs no user code. */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    final ReentrantLock lock = new ReentrantLock();
    final WorkQueue<Ref, Trigger> queue = new WorkQueue<>();
    final ResourceStates resources;
    final Map<Ref, ActivePass> running = new HashMap<>();
    private final Condition workOrStop = lock.newCondition();
    private final Condition idle = lock.newCondition();
    private final OperatorSpec spec;
    private final ReconcilerFeeds sources;
    private final KubeCluster cluster;
    private final Leadership leadership;
    // The leader's term for which the caches have caught up; 0 while no pass may start.
    private volatile long term;
    private boolean stopping;

    Dispatcher(
            OperatorSpec spec,
            LabelSelector shard,
            KubeCluster cluster,
            ReconcilerHistory history,
            Leadership leadership) {
        this.spec = spec;
        this.cluster = cluster;
        this.leadership = leadership;
        this.resources = new ResourceStates(history);
        this.sources = new ReconcilerFeeds(spec, shard, cluster.caches(), this::onOther);
        sources.primary().listen(this::onPrimary);
    }

    ReconcilerFeeds sources() {
        return sources;
    }

    long term() {
        return term;
    }

    <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    /** Runs an action that may make work available. */
    void change(Runnable action) {
        lock.lock();
        try {
            action.run();
            workOrStop.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Starts a term with a pass for every primary, or with 0, ends it. */
    void enter(long newTerm) {
        change(() -> {
            term = newTerm;
            for (ResourceState resource : resources.all()) {
                queue.clear(resource.ref, now());
                StoredObject primary = sources.primary().peek(resource.ref);
                if (newTerm == 0) {
                    resource.entry.standBy();
                } else {
                    // An edit made while no replica led is new work, although a list brings it.
                    boolean unhandled = primary != null
                            && (primary.isDeleting()
                                    || (spec.keepsObservedGeneration()
                                            && primary.observedGeneration() != primary.generation()));
                    add(
                            resource,
                            Trigger.of(Cause.Type.STARTUP),
                            unhandled ? WorkQueue.Priority.NEW : WorkQueue.Priority.BACKLOG);
                }
            }
        });
    }

    /** Blocks until there is a pass to run. Returns null at shutdown. */
    @Nullable
    ActivePass take() throws InterruptedException {
        lock.lock();
        try {
            while (!stopping) {
                WorkQueue.Work<Ref, Trigger> work = term != 0 && term == leadership.term() ? queue.take(now()) : null;
                if (work == null) {
                    long alarm = queue.nextAlarm();
                    workOrStop.awaitNanos(
                            alarm == Long.MAX_VALUE || term != leadership.term() ? Long.MAX_VALUE : alarm - now());
                    continue;
                }
                // Passes on the duty of watching the clock.
                workOrStop.signal();
                StoredObject primary = sources.primary().peek(work.key());
                ResourceState resource = align(work.key(), primary, null);
                if (primary != null && resource != null) {
                    resource.begin(term);
                    ActivePass run = new ActivePass(resource, primary, work, leadership, now());
                    resource.edited = false;
                    resource.vanished = List.of();
                    running.put(work.key(), run);
                    return run;
                }
                queue.done(work.key(), now());
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** Ends a pass, and judges the events that came during it. The caller holds the lock. */
    void release(ActivePass run, @Nullable PassOutcome outcome) {
        ResourceState resource = run.resource;
        running.remove(resource.ref);
        List<ResourceState.Sighting> meanwhile = resource.end(outcome, now());
        if (outcome != null) {
            Set<Dependency> dropped = new HashSet<>(resource.reads);
            dropped.removeAll(outcome.reads());
            // A pass that was cut short will read the rest next time, so its watches stay open.
            if (outcome.verdict().retry() != Verdict.Retry.NONE
                    && outcome.verdict().state() != State.WAITING
                    && dropped.size() < 256) {
                outcome.reads().addAll(dropped);
            } else {
                sources.forget(resource.ref, dropped);
            }
            resource.reads = List.copyOf(outcome.reads());
        }
        if (resource.retired) {
            sources.forget(resource.ref, resource.reads);
        } else {
            meanwhile.forEach(sighting -> judge(resource, sighting));
            align(resource.ref, sources.primary().peek(resource.ref), Trigger.of(Cause.Type.CREATED));
        }
        queue.done(resource.ref, now());
        idle.signalAll();
    }

    /** The caller holds the lock. */
    void add(ResourceState resource, Trigger trigger, WorkQueue.Priority priority) {
        if (term != 0) {
            queue.add(resource.ref, trigger, priority, now());
        }
    }

    void stopTaking() {
        change(() -> {
            stopping = true;
            workOrStop.signalAll();
        });
    }

    /** Waits for the running passes, and fences those that outlast a time. */
    void drain(long deadline) throws InterruptedException {
        lock.lock();
        try {
            while (now() < deadline && running.values().stream().anyMatch(run -> !run.timedOut)) {
                idle.awaitNanos(deadline - now());
            }
        } finally {
            for (ActivePass run : running.values()) {
                run.close("the application is shutting down");
                run.thread.interrupt();
            }
            lock.unlock();
        }
    }

    private void warnIfFinalizerIsStranded(StoredObject departed) {
        String finalizer = Marks.finalizer(spec.name());
        if (term != 0
                && sources.isSelective()
                && sources.shard().isEmpty()
                && !departed.isDeleting()
                && departed.finalizers().contains(finalizer)) {
            LOG.warn(
                    "{} no longer matches the selector of reconciler {}. If it still exists, restore its labels or remove the finalizer {}, or its deletion will hang.",
                    departed,
                    spec.name(),
                    finalizer);
        }
    }

    private void onPrimary(Change change, Feed.Origin origin) {
        StoredObject seen = change.latest();
        if (change.after() == null) {
            warnIfFinalizerIsStranded(seen);
        }
        change(() -> {
            Trigger arrival =
                    change.after() == null ? Trigger.of(Cause.Type.CREATED) : Trigger.of(new Change(null, seen));
            ResourceState resource = align(seen.ref(), sources.primary().peek(seen.ref()), arrival);
            if (resource == null || change.after() == null || !resource.uid.equals(seen.uid())) {
                return;
            }
            resource.entry.observed(seen);
            resource.orphaning |= seen.isDeleting() && seen.finalizers().contains("orphan");
            if (origin == Feed.Origin.RESET) {
                resource.forgetVersions();
                add(resource, Trigger.of(change), WorkQueue.Priority.NEW);
            } else {
                offer(resource, new ResourceState.Sighting(change, true));
            }
        });
    }

    private void onOther(Change change, Feed.Origin origin) {
        if (origin == Feed.Origin.FIRST_LIST || term == 0) {
            return;
        }
        Set<Ref> readers = sources.concernedBy(change);
        change(() -> {
            Set<ResourceState> concerned = new HashSet<>(2);
            readers.forEach(ref -> concerned.add(resources.named(ref)));
            if (sources.owned().containsKey(change.latest().kind())) {
                change.states().forEach(state -> concerned.add(resources.withUid(state.ownerUid())));
            }
            concerned.remove(null);
            concerned.forEach(resource -> offer(resource, new ResourceState.Sighting(change, false)));
        });
    }

    private void offer(ResourceState resource, ResourceState.Sighting sighting) {
        if (!resource.isRunning()) {
            judge(resource, sighting);
            return;
        } else if (!resource.hold(sighting)) {
            add(resource, Trigger.of(sighting.change()), WorkQueue.Priority.NEW);
        }
        if (resource.isVanishedChild(sighting)) {
            requireNonNull(running.get(resource.ref))
                    .vanished
                    .add(sighting.change().latest());
        }
    }

    private void judge(ResourceState resource, ResourceState.Sighting sighting) {
        if (term == 0
                || !resource.isNews(
                        sighting, spec.wakeOnStatus(), () -> cluster.discovery().hasStatus(spec.primaryKind()))) {
            return;
        }
        Change change = sighting.change();
        if (sighting.ofPrimary() && resource.isEdit(change)) {
            resource.edited = true;
            if (resource.throttled) {
                resource.throttled = false;
                queue.hold(resource.ref, 0, now());
            }
        } else if (resource.isVanishedChild(sighting)) {
            resource.vanished = Stream.concat(resource.vanished.stream(), Stream.of(change.latest()))
                    .toList();
        }
        add(resource, Trigger.of(change), WorkQueue.Priority.NEW);
    }

    /** Makes the census agree with the store about one name, and returns who has it. */
    private @Nullable ResourceState align(Ref ref, @Nullable StoredObject primary, @Nullable Trigger arrival) {
        ResourceState resource = resources.named(ref);
        if (resource != null && (primary == null || !primary.uid().equals(resource.uid))) {
            resources.remove(resource);
            queue.clear(ref, now());
            queue.pause(ref, false, now());
            if (!resource.isRunning()) {
                sources.forget(ref, resource.reads);
            } else if (!sources.isSelective()) {
                requireNonNull(running.get(ref)).close("the resource is gone");
            } else if (!sources.shard().isEmpty()) {
                // Under a selector, it may be this very pass that moved the resource out, and its status is still due.
                requireNonNull(running.get(ref)).supersede("has left this shard");
            }
            resource = null;
        }
        if (resource == null && primary != null) {
            resource = resources.add(primary);
            if (arrival != null) {
                add(resource, arrival, WorkQueue.Priority.NEW);
            }
        }
        return resource;
    }

    private long now() {
        return cluster.clocks().nanos();
    }
}
