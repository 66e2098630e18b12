package dev.reckon.internal.support;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Lets only so many jobs run at once on an executor that others use too. The rest wait in order, and hold no thread.
 */
final class Limited implements Executor {
    private final Executor threads;
    private final Queue<Runnable> waiting = new ArrayDeque<>(0);
    private int free;

    Limited(Executor threads, int most) {
        this.threads = threads;
        this.free = most;
    }

    @Override
    public void execute(Runnable job) {
        synchronized (this) {
            if (free == 0) {
                waiting.add(job);
                return;
            }
            free--;
        }
        threads.execute(() -> work(job));
    }

    private void work(Runnable first) {
        Runnable job = first;
        try {
            for (; job != null; job = next()) {
                job.run();
            }
        } finally {
            // A job has thrown, which ends this thread.
            Runnable next = job == null ? null : next();
            if (next != null) {
                threads.execute(() -> work(next));
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        Runnable job = waiting.poll();
        free += job == null ? 1 : 0;
        return job;
    }
}
