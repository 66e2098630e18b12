package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.WorkQueue.Priority;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.view.Loop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns one reconciler's events into passes. Events, workers and actions meet under its one lock, which guards the
 * queue and every {@link ResourceState}. No request is made and no user code runs under it.
 */
final class Dispatcher {
    private record Running(ResourceState resource, ActivePass pass) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition workOrStop = lock.newCondition();
    private final Condition passEnded = lock.newCondition();
    private final Schedule schedule;
    private final Map<Ref, Running> running = new HashMap<>();

    private final ResourceStates resources;
    private final ReconcilerFeeds feeds;
    private final OperatorSpec spec;
    private final Discovery discovery;
    private final Clocks clocks;
    private final RequeuePolicy policy;
    private final Leadership leadership;
    // A term is one unbroken time as leader. This is the term for which the caches have caught up, or 0 while no pass
    // may start.
    private volatile long term;
    private boolean stopping;

    Dispatcher(
            ReconcilerFeeds feeds,
            KubeCluster cluster,
            Settings.Tuning tuning,
            Leadership leadership,
            ResourceStates resources) {
        this.feeds = feeds;
        this.spec = feeds.spec();
        this.discovery = cluster.discovery();
        this.clocks = cluster.clocks();
        this.policy = new RequeuePolicy(tuning.backoff(), cluster.health());
        this.schedule = new Schedule(tuning, clocks);
        this.leadership = leadership;
        this.resources = resources;
    }

    long term() {
        return term;
    }

    /** Starts a term with a pass for every primary, or with 0, ends it. */
    void enter(long newTerm) {
        change(() -> {
            term = newTerm;
            for (ResourceState resource : resources.all()) {
                schedule.clear(resource.ref());
                StoredObject primary = feeds.primary().peek(resource.ref());
                if (newTerm == 0) {
                    resource.standBy(primary);
                } else {
                    // An edit that was made while no replica led goes ahead of the backlog, although it arrives with
                    // the first list.
                    boolean edited = primary != null && spec.hasUnhandledEdit(primary);
                    add(resource, Trigger.of(Trigger.Type.STARTUP), edited ? Priority.NEW : Priority.BACKLOG);
                }
            }
        });
    }

    void onPrimary(Change change, Feed.Origin origin) {
        StoredObject seen = change.latest();
        change(() -> {
            ResourceState resource = align(seen.ref(), feeds.primary().peek(seen.ref()), true);
            if (resource == null || change.after() == null || !resource.uid().equals(seen.uid())) {
                return;
            }
            if (resource.observed(seen)) {
                add(resource, Trigger.of(change), Priority.NEW);
            }
            if (origin == Feed.Origin.LATE_LIST) {
                add(resource, Trigger.of(Trigger.Type.STARTUP), Priority.NEW);
            }
            if (origin == Feed.Origin.RESET) {
                resource.forgetVersions();
                add(resource, Trigger.of(change), Priority.NEW);
            } else {
                offer(resource, new ResourceState.Event(change, true));
            }
        });
    }

    /** Queues the primaries that have read a changed object, and if asked, its owner. Returns those primaries. */
    Set<Ref> onOther(Change change, Set<Ref> readers, boolean toOwner) {
        Set<ResourceState> concerned = new HashSet<>(2);
        change(() -> {
            readers.forEach(ref -> concerned.add(resources.named(ref)));
            if (toOwner) {
                change.states().forEach(state -> concerned.add(resources.withUid(state.ownerUid())));
            }
            concerned.remove(null);
            concerned.forEach(resource -> offer(resource, new ResourceState.Event(change, false)));
        });
        return concerned.stream().map(ResourceState::ref).collect(Collectors.toSet());
    }

    /** Blocks until there is a pass to run. Returns null at shutdown. */
    @Nullable
    ActivePass take() throws InterruptedException {
        lock.lock();
        try {
            while (!stopping) {
                boolean leading = term != 0 && term == leadership.term();
                WorkQueue.Work<Ref, Trigger> work = leading ? schedule.take() : null;
                if (work == null) {
                    workOrStop.awaitNanos(leading ? schedule.nanosUntilWork() : Long.MAX_VALUE);
                    continue;
                }
                // Wake another worker, because this one may have been the one waiting for the next timer.
                workOrStop.signal();
                StoredObject primary = feeds.primary().peek(work.key());
                ResourceState resource = align(work.key(), primary, false);
                if (primary != null && resource != null) {
                    ActivePass pass = resource.begin(primary, work, leadership, term, clocks);
                    running.put(work.key(), new Running(resource, pass));
                    return pass;
                }
                schedule.done(work.key());
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Ends a pass, plans the next, and judges the events that came meanwhile. Returns a loop that is new, or has a new
     * rival.
     */
    @Nullable
    Loop finish(ActivePass pass, Verdict verdict, @Nullable PassOutcome outcome) {
        Ref ref = pass.primary().ref();
        return locked(() -> {
            ResourceState resource = requireNonNull(running.remove(ref)).resource();
            Loop known = resource.loop();
            if (!resource.isRemoved() && pass.term() == term) {
                schedule.follow(resource, resource.plan(pass, verdict, outcome, policy, clocks), verdict);
                resources.stirred(resource, now());
            }
            List<ResourceState.Event> meanwhile =
                    resource.end(pass, verdict, outcome, now(), unread -> feeds.forget(ref, unread));
            if (resource.isRemoved()) {
                feeds.forget(ref, resource.dependencies());
            } else {
                meanwhile.forEach(event -> judge(resource, event));
                align(ref, feeds.primary().peek(ref), true);
            }
            schedule.done(ref);
            workOrStop.signal();
            passEnded.signalAll();
            Loop loop = resource.loop();
            return loop != null && (known == null || !Objects.equals(known.rival(), loop.rival())) ? loop : null;
        });
    }

    /** Asks for a pass. Returns false if the resource is unknown. */
    boolean enqueue(Ref ref, Trigger trigger) {
        return withResource(ref, resource -> {
            if (trigger.type() == Trigger.Type.MANUAL) {
                schedule.hurry(resource);
            }
            add(resource, trigger, Priority.NEW);
        });
    }

    /** Shows a pause at once, and asks for the pass that reports or ends it. */
    boolean paused(Ref ref, boolean paused) {
        return withResource(ref, resource -> {
            resource.listener().paused(paused);
            add(resource, Trigger.manual(paused ? "paused" : "resumed"), Priority.NEW);
        });
    }

    /** Shows on a standby whether the reconciler handles a resource, which on the leader its pass does. */
    void ignored(Ref ref, boolean ignored) {
        withResource(ref, resource -> {
            if (term == 0) {
                resource.listener().ignored(ignored);
            }
        });
    }

    void resync() {
        change(() -> resources.all().forEach(each -> add(each, Trigger.of(Trigger.Type.RESYNC), Priority.BACKLOG)));
    }

    void retryNow() {
        change(() -> {
            schedule.retryNow();
            workOrStop.signal();
        });
    }

    /** Forgets settled writes, and wakes a worker, whose wait knows nothing of a clock that a test has moved on. */
    void tick() {
        change(() -> {
            resources.forgetSettledWrites(now());
            workOrStop.signal();
        });
    }

    List<ActivePass> activePasses() {
        return locked(() -> running.values().stream().map(Running::pass).toList());
    }

    int queueDepth() {
        return locked(schedule::depth);
    }

    void stopTaking() {
        change(() -> {
            stopping = true;
            workOrStop.signalAll();
        });
    }

    /** Waits for the running passes, and aborts those that outlast a time. */
    void drain(long deadline) throws InterruptedException {
        lock.lock();
        try {
            while (clocks.nanos() < deadline && !activePasses().stream().allMatch(ActivePass::hasTimedOut)) {
                passEnded.awaitNanos(deadline - clocks.nanos());
            }
        } finally {
            activePasses().forEach(pass -> pass.abort("the application is shutting down"));
            lock.unlock();
        }
    }

    private void offer(ResourceState resource, ResourceState.Event event) {
        if (!resource.isRunning()) {
            judge(resource, event);
            return;
        } else if (!resource.hold(event)) {
            add(resource, Trigger.of(event.change()), Priority.NEW);
        }
        resource.vanishedChild(event)
                .ifPresent(requireNonNull(running.get(resource.ref())).pass()::childVanished);
    }

    private void judge(ResourceState resource, ResourceState.Event event) {
        ResourceState.News news = term == 0
                ? ResourceState.News.NONE
                : resource.judge(event, spec.wakeOnStatus(), discovery.hasStatus(spec.primaryKind()));
        if (news != ResourceState.News.NONE) {
            admit(resource, event.change(), news == ResourceState.News.EDIT);
        }
    }

    private void admit(ResourceState resource, Change change, boolean edit) {
        schedule.admit(resource, change, edit);
        workOrStop.signal();
        resources.stirred(resource, now());
    }

    /**
     * Returns the state of the primary that has a name now. If the store has a new object under that name, or none, the
     * old state is ended first.
     */
    private @Nullable ResourceState align(Ref ref, @Nullable StoredObject primary, boolean announce) {
        ResourceState resource = resources.named(ref);
        if (resource != null && (primary == null || !primary.uid().equals(resource.uid()))) {
            remove(resource);
            resource = null;
        }
        if (resource == null && primary != null) {
            resource = resources.add(primary);
            if (announce && term != 0) {
                admit(resource, new Change(null, primary), true);
            }
        }
        return resource;
    }

    private void remove(ResourceState resource) {
        Ref ref = resource.ref();
        resources.remove(resource);
        schedule.clear(ref);
        if (!resource.isRunning()) {
            feeds.forget(ref, resource.dependencies());
        } else if (!feeds.isSelective()) {
            requireNonNull(running.get(ref)).pass().close("the resource is gone");
        } else if (feeds.shard().isOneOfSeveral()) {
            // Under a selector, it may be this very pass that moved the resource out, and its status is still due.
            requireNonNull(running.get(ref)).pass().supersede("has left this shard");
        }
    }

    private void add(ResourceState resource, Trigger trigger, Priority priority) {
        if (term != 0) {
            schedule.add(resource.ref(), trigger, priority);
            workOrStop.signal();
        }
    }

    private boolean withResource(Ref ref, Consumer<ResourceState> action) {
        return locked(() -> {
            ResourceState resource = resources.named(ref);
            if (resource != null) {
                action.accept(resource);
            }
            return resource != null;
        });
    }

    private void change(Runnable action) {
        locked(() -> {
            action.run();
            return true;
        });
    }

    private <T extends @Nullable Object> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    private long now() {
        return clocks.timerNanos();
    }
}
