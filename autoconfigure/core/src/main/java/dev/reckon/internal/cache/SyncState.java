package dev.reckon.internal.cache;

import dev.reckon.ClusterException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** How far an informer has got. It reports here, and readers wait here. */
final class SyncState {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    // When the newest finished list was requested, and since when a reader wants one.
    private volatile long listedAt = -1;
    private volatile long wantedAt;
    private volatile @Nullable ClusterException problem;
    private volatile boolean running;
    // From when the server says that it does not serve the kind until a list succeeds, through any outage.
    private volatile @Nullable ApiFailure absence;

    /** Returns whether the kind is served, and the operator may not list or watch it. */
    boolean isDenied() {
        ClusterException failure = problem;
        return absence == null && failure != null && (failure.code() == 401 || failure.code() == 403);
    }

    /** Returns what keeps the informer from listing or watching. */
    @Nullable
    ClusterException problem() {
        return problem;
    }

    /** Returns the server's word that it does not serve the kind, if it has given it. */
    @Nullable
    ApiFailure absence() {
        return absence;
    }

    void setAbsent(ApiFailure failure) {
        update(() -> {
            absence = failure;
            problem = failure;
        });
    }

    boolean isRunning() {
        return running;
    }

    boolean hasListedSince(long time) {
        return listedAt >= time;
    }

    boolean isListWanted() {
        return !hasListedSince(wantedAt);
    }

    /** Asks for a list that begins no earlier than a time. Returns whether that is a new and open wish. */
    boolean wantListSince(long time) {
        lock.lock();
        try {
            boolean later = time > wantedAt;
            wantedAt = Math.max(wantedAt, time);
            changed.signalAll();
            return later && !hasListedSince(time);
        } finally {
            lock.unlock();
        }
    }

    void setRunning(boolean now) {
        update(() -> running = now);
    }

    void listed(long requestedAt) {
        update(() -> {
            problem = null;
            listedAt = requestedAt;
            absence = null;
        });
    }

    /** Lets readers fail with the problem until a list succeeds again. */
    void distrustList() {
        update(() -> listedAt = -1);
    }

    void setProblem(@Nullable ClusterException failure) {
        update(() -> problem = failure);
    }

    /** Waits for a list that began no earlier than a time, and throws what is in its way. */
    void awaitListSince(long time, Duration patience, String resource) {
        lock.lock();
        try {
            long left = patience.toNanos();
            while (!hasListedSince(time)) {
                ClusterException failure = problem;
                if (failure != null) {
                    throw failure;
                } else if (left <= 0 || !running) {
                    String why = left <= 0
                            ? "its first list is taking too long."
                            : "Reckon is not running. Read it once the application has started.";
                    throw ApiFailure.unread(resource, why);
                }
                left = changed.awaitNanos(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Fence.Closed("The thread was interrupted while it waited for " + resource + ".");
        } finally {
            lock.unlock();
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
