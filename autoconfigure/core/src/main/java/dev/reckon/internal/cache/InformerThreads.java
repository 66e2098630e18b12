package dev.reckon.internal.cache;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * The threads on which informers take their steps. The first few informers have one each, and the others share some
 * with those of their kind, so that a kind whose lists hang holds up no other.
 */
final class InformerThreads {

    private static final int SHARED = 4;

    private final Executor dedicated;
    private final Threads threads;
    private final Map<KindId, Executor> shared = new ConcurrentHashMap<>();
    private final int mostDedicated;
    private int taken;

    InformerThreads(Threads threads, int mostDedicated) {
        this.dedicated = threads.pool("watch", Integer.MAX_VALUE);
        this.threads = threads;
        this.mostDedicated = mostDedicated;
    }

    /** Returns whether one more informer may keep a thread. It must {@link #giveBack} that right. */
    synchronized boolean takeDedicated() {
        boolean granted = taken < mostDedicated;
        taken += granted ? 1 : 0;
        return granted;
    }

    synchronized void giveBack() {
        taken--;
    }

    void run(KindId kind, boolean isDedicated, Duration delay, Runnable step) {
        Executor executor =
                isDedicated ? dedicated : shared.computeIfAbsent(kind, unused -> threads.pool("list", SHARED));
        (delay.isZero() ? executor : CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, executor))
                .execute(step);
    }
}
