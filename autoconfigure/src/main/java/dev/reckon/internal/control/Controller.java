package dev.reckon.internal.control;

import static java.util.Objects.requireNonNull;

import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.events.EventSink;
import dev.reckon.internal.leader.Leadership;
import dev.reckon.internal.ledger.Book;
import dev.reckon.internal.pass.Binding;
import dev.reckon.internal.queue.Schedule;
import dev.reckon.internal.read.Sources;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.ReconcilerView;
import dev.reckon.internal.wire.Fence;
import dev.reckon.internal.write.Access;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One reconciler at work. */
public final class Controller {
    private final OperatorSpec spec;
    private final Settings.Tuning tuning;
    private final Access access;
    private final Book book;
    private final Dispatcher dispatcher;
    private @Nullable Aftermath aftermath;
    private @Nullable Workers workers;
    private long nextResync;

    public Controller(OperatorSpec spec, Settings settings, Access access, Book book, Leadership leadership) {
        this.spec = spec;
        this.tuning = requireNonNull(settings.reconcilers().get(spec));
        this.access = access;
        this.book = book;
        this.dispatcher = new Dispatcher(spec, settings.shard(), access, book, leadership);
        access.wire()
                .trouble()
                .onRecovery(() -> dispatcher.change(
                        () -> dispatcher.schedule.expedite(trigger -> trigger.type() == Cause.Type.RETRY, now())));
    }

    /** Returns the fence of the pass that runs on this thread, if one does. */
    public static @Nullable Fence currentPass() {
        return Workers.CURRENT.get();
    }

    public OperatorSpec spec() {
        return spec;
    }

    public Sources sources() {
        return dispatcher.sources();
    }

    public Book book() {
        return book;
    }

    public void start(Reconciler<?> reconciler, EventSink events, Threads threads, ObservationRegistry observations) {
        Binding binding = new Binding(spec, reconciler, access, sources(), events);
        aftermath = new Aftermath(binding, dispatcher, tuning.backoff());
        workers = new Workers(binding, dispatcher, aftermath, tuning, threads, observations);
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
                    .census
                    .all()
                    .forEach(each -> dispatcher.add(each, Trigger.of(Cause.Type.RESYNC), Schedule.Priority.BACKLOG)));
        }
        dispatcher.lock.lock();
        try {
            for (Run run : dispatcher.running.values()) {
                if (!run.timedOut
                        && !run.returned
                        && now() - run.startedAt > tuning.passTimeout().toNanos()) {
                    requireNonNull(workers).timeOut(run);
                }
            }
            requireNonNull(aftermath).expireLoops();
        } finally {
            dispatcher.lock.unlock();
        }
        book.expire();
    }

    public boolean enqueue(Ref ref, String reason) {
        return dispatcher.term() != 0
                && withTracked(ref, tracked -> dispatcher.add(tracked, manual(reason), Schedule.Priority.NEW));
    }

    public boolean pause(Ref ref, boolean paused) {
        return withTracked(ref, tracked -> {
            tracked.entry.paused(paused);
            dispatcher.schedule.pause(ref, paused, now());
            if (!paused) {
                dispatcher.add(tracked, manual("resumed"), Schedule.Priority.NEW);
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
        return dispatcher.locked(() -> dispatcher.schedule.depth(now()));
    }

    public int busyWorkers() {
        return dispatcher.locked(() -> (int) dispatcher.running.values().stream()
                .filter(run -> !run.timedOut)
                .count());
    }

    public ReconcilerView view() {
        return book.view(queueDepth(), busyWorkers(), tuning.workers());
    }

    private boolean withTracked(Ref ref, Consumer<Tracked> action) {
        return dispatcher.locked(() -> {
            Tracked tracked = dispatcher.census.named(ref);
            if (tracked != null) {
                dispatcher.change(() -> action.accept(tracked));
            }
            return tracked != null;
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
        return access.clocks().nanos();
    }
}
