package dev.reckon.internal.control;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.json.LabelSelector;
import dev.reckon.internal.json.Marks;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.leader.Leadership;
import dev.reckon.internal.ledger.Book;
import dev.reckon.internal.pass.Outcome;
import dev.reckon.internal.pass.Verdict;
import dev.reckon.internal.queue.Schedule;
import dev.reckon.internal.read.Read;
import dev.reckon.internal.read.Sources;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.State;
import dev.reckon.internal.write.Access;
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
    final Schedule<Ref, Trigger> schedule = new Schedule<>();
    final Census census;
    final Map<Ref, Run> running = new HashMap<>();
    private final Condition workOrStop = lock.newCondition();
    private final Condition idle = lock.newCondition();
    private final OperatorSpec spec;
    private final Sources sources;
    private final Access access;
    private final Leadership leadership;
    // The leader's term for which the caches have caught up; 0 while no pass may start.
    private volatile long term;
    private boolean stopping;

    Dispatcher(OperatorSpec spec, LabelSelector shard, Access access, Book book, Leadership leadership) {
        this.spec = spec;
        this.access = access;
        this.leadership = leadership;
        this.census = new Census(book);
        this.sources = new Sources(spec, shard, access.caches(), this::onOther);
        sources.primary().listen(this::onPrimary);
    }

    Sources sources() {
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
            for (Tracked tracked : census.all()) {
                schedule.clear(tracked.ref, now());
                Raw primary = sources.primary().peek(tracked.ref);
                if (newTerm == 0) {
                    tracked.entry.standBy();
                } else {
                    // An edit made while no replica led is new work, although a list brings it.
                    boolean unhandled = primary != null
                            && (primary.isDeleting()
                                    || (spec.keepsObservedGeneration()
                                            && primary.observedGeneration() != primary.generation()));
                    add(
                            tracked,
                            Trigger.of(Cause.Type.STARTUP),
                            unhandled ? Schedule.Priority.NEW : Schedule.Priority.BACKLOG);
                }
            }
        });
    }

    /** Blocks until there is a pass to run. Returns null at shutdown. */
    @Nullable
    Run take() throws InterruptedException {
        lock.lock();
        try {
            while (!stopping) {
                Schedule.Work<Ref, Trigger> work = term != 0 && term == leadership.term() ? schedule.take(now()) : null;
                if (work == null) {
                    long alarm = schedule.nextAlarm();
                    workOrStop.awaitNanos(
                            alarm == Long.MAX_VALUE || term != leadership.term() ? Long.MAX_VALUE : alarm - now());
                    continue;
                }
                // Passes on the duty of watching the clock.
                workOrStop.signal();
                Raw primary = sources.primary().peek(work.key());
                Tracked tracked = align(work.key(), primary, null);
                if (primary != null && tracked != null) {
                    tracked.begin(term);
                    Run run = new Run(tracked, primary, work, leadership, now());
                    tracked.edited = false;
                    tracked.vanished = List.of();
                    running.put(work.key(), run);
                    return run;
                }
                schedule.done(work.key(), now());
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** Ends a pass, and judges the events that came during it. The caller holds the lock. */
    void release(Run run, @Nullable Outcome outcome) {
        Tracked tracked = run.tracked;
        running.remove(tracked.ref);
        List<Tracked.Sighting> meanwhile = tracked.end(outcome, now());
        if (outcome != null) {
            Set<Read> dropped = new HashSet<>(tracked.reads);
            dropped.removeAll(outcome.reads());
            // A pass that was cut short will read the rest next time, so its watches stay open.
            if (outcome.verdict().retry() != Verdict.Retry.NONE
                    && outcome.verdict().state() != State.WAITING
                    && dropped.size() < 256) {
                outcome.reads().addAll(dropped);
            } else {
                sources.forget(tracked.ref, dropped);
            }
            tracked.reads = List.copyOf(outcome.reads());
        }
        if (tracked.retired) {
            sources.forget(tracked.ref, tracked.reads);
        } else {
            meanwhile.forEach(sighting -> judge(tracked, sighting));
            align(tracked.ref, sources.primary().peek(tracked.ref), Trigger.of(Cause.Type.CREATED));
        }
        schedule.done(tracked.ref, now());
        idle.signalAll();
    }

    /** The caller holds the lock. */
    void add(Tracked tracked, Trigger trigger, Schedule.Priority priority) {
        if (term != 0) {
            schedule.add(tracked.ref, trigger, priority, now());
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
            for (Run run : running.values()) {
                run.close("the application is shutting down");
                run.thread.interrupt();
            }
            lock.unlock();
        }
    }

    private void warnIfFinalizerIsStranded(Raw departed) {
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
        Raw seen = change.latest();
        if (change.after() == null) {
            warnIfFinalizerIsStranded(seen);
        }
        change(() -> {
            Trigger arrival =
                    change.after() == null ? Trigger.of(Cause.Type.CREATED) : Trigger.of(new Change(null, seen));
            Tracked tracked = align(seen.ref(), sources.primary().peek(seen.ref()), arrival);
            if (tracked == null || change.after() == null || !tracked.uid.equals(seen.uid())) {
                return;
            }
            tracked.entry.observed(seen);
            tracked.orphaning |= seen.isDeleting() && seen.finalizers().contains("orphan");
            if (origin == Feed.Origin.RESET) {
                tracked.forgetVersions();
                add(tracked, Trigger.of(change), Schedule.Priority.NEW);
            } else {
                offer(tracked, new Tracked.Sighting(change, true));
            }
        });
    }

    private void onOther(Change change, Feed.Origin origin) {
        if (origin == Feed.Origin.FIRST_LIST || term == 0) {
            return;
        }
        Set<Ref> readers = sources.concernedBy(change);
        change(() -> {
            Set<Tracked> concerned = new HashSet<>(2);
            readers.forEach(ref -> concerned.add(census.named(ref)));
            if (sources.owned().containsKey(change.latest().kind())) {
                change.states().forEach(state -> concerned.add(census.withUid(state.ownerUid())));
            }
            concerned.remove(null);
            concerned.forEach(tracked -> offer(tracked, new Tracked.Sighting(change, false)));
        });
    }

    private void offer(Tracked tracked, Tracked.Sighting sighting) {
        if (!tracked.isRunning()) {
            judge(tracked, sighting);
            return;
        } else if (!tracked.hold(sighting)) {
            add(tracked, Trigger.of(sighting.change()), Schedule.Priority.NEW);
        }
        if (tracked.isVanishedChild(sighting)) {
            requireNonNull(running.get(tracked.ref))
                    .vanished
                    .add(sighting.change().latest());
        }
    }

    private void judge(Tracked tracked, Tracked.Sighting sighting) {
        if (term == 0
                || !tracked.isNews(
                        sighting, spec.wakeOnStatus(), () -> access.discovery().hasStatus(spec.primaryKind()))) {
            return;
        }
        Change change = sighting.change();
        if (sighting.ofPrimary() && tracked.isEdit(change)) {
            tracked.edited = true;
            if (tracked.throttled) {
                tracked.throttled = false;
                schedule.hold(tracked.ref, 0, now());
            }
        } else if (tracked.isVanishedChild(sighting)) {
            tracked.vanished = Stream.concat(tracked.vanished.stream(), Stream.of(change.latest()))
                    .toList();
        }
        add(tracked, Trigger.of(change), Schedule.Priority.NEW);
    }

    /** Makes the census agree with the store about one name, and returns who has it. */
    private @Nullable Tracked align(Ref ref, @Nullable Raw primary, @Nullable Trigger arrival) {
        Tracked tracked = census.named(ref);
        if (tracked != null && (primary == null || !primary.uid().equals(tracked.uid))) {
            census.remove(tracked);
            schedule.clear(ref, now());
            schedule.pause(ref, false, now());
            if (!tracked.isRunning()) {
                sources.forget(ref, tracked.reads);
            } else if (!sources.isSelective()) {
                requireNonNull(running.get(ref)).close("the resource is gone");
            } else if (!sources.shard().isEmpty()) {
                // Under a selector, it may be this very pass that moved the resource out, and its status is still due.
                requireNonNull(running.get(ref)).supersede("has left this shard");
            }
            tracked = null;
        }
        if (tracked == null && primary != null) {
            tracked = census.add(primary);
            if (arrival != null) {
                add(tracked, arrival, Schedule.Priority.NEW);
            }
        }
        return tracked;
    }

    private long now() {
        return access.clocks().nanos();
    }
}
