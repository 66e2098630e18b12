package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.TypedReconciler;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.support.Threads;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Runs a reconciler's index functions, its mapped watches and a standby's calls of {@code handles} on a thread of its
 * own. Watches are shared, so on a watch's thread a slow function would hold up every other resource and reconciler.
 */
final class MappedEvents {
    // Once this many are waiting, the watch waits too.
    private static final int MOST_WAITING = 10_000;

    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(MOST_WAITING);
    private final ReconcilerFeeds feeds;
    private final Dispatcher dispatcher;
    private final Threads threads;
    private @Nullable Thread thread;
    private volatile boolean stopped;

    MappedEvents(ReconcilerFeeds feeds, Dispatcher dispatcher, Threads threads) {
        this.feeds = feeds;
        this.dispatcher = dispatcher;
        this.threads = threads;
    }

    /** Takes a change, and the primaries that have heard of it already. */
    void add(Change change, Set<Ref> told) {
        add(() -> {
            Set<Ref> primaries = feeds.mappedFrom(change);
            primaries.removeAll(told);
            dispatcher.onOther(change, primaries, false);
        });
    }

    /** Asks whether the reconciler handles a primary, as it is by then. */
    void ask(Ref ref, TypedReconciler<?> reconciler) {
        add(() -> {
            StoredObject primary = feeds.primary().peek(ref);
            try {
                dispatcher.ignored(ref, primary != null && !reconciler.handles(primary));
            } catch (RuntimeException reportedByTheLeader) {
                dispatcher.ignored(ref, false);
            }
        });
    }

    private void add(Runnable job) {
        synchronized (this) {
            if (stopped) {
                return;
            }
            thread = thread != null ? thread : threads.start(feeds.spec().name() + "-mapper", this::run);
        }
        try {
            queue.put(job);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void stop() {
        stopped = true;
        queue.clear();
        if (thread != null) {
            thread.interrupt();
        }
    }

    private void run() {
        while (!stopped) {
            try {
                queue.take().run();
            } catch (InterruptedException e) {
                // The loop's condition tells a stop from an interrupt that a user's function left behind.
            }
        }
    }
}
