package dev.reckon.autoconfigure;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Asks for a full collection whenever the heap has grown by a quarter. JDK 25's serial collector makes none until the
 * heap is as large as it may get, and no flag changes that. Every replaced state of a cached object would stay until
 * then.
 */
final class HeapTrimmer implements SmartLifecycle {
    private static final long LEAST_GROWTH = 16 << 20;
    private static final int EVERY_SECONDS = 5;

    private final boolean enabled;
    private final LongSupplier heapSize;
    private final Runnable collect;
    private long smallest = Long.MAX_VALUE;
    private volatile @Nullable ScheduledExecutorService timer;

    HeapTrimmer(boolean enabled, LongSupplier heapSize, Runnable collect) {
        this.enabled = enabled;
        this.heapSize = heapSize;
        this.collect = collect;
    }

    /** Growth counts from the smallest size since the last collection, so one that frees nothing is not repeated. */
    synchronized void check() {
        long size = heapSize.getAsLong();
        smallest = Math.min(smallest, size);
        if (size - smallest >= Math.max(LEAST_GROWTH, smallest / 4)) {
            collect.run();
            smallest = heapSize.getAsLong();
        }
    }

    @Override
    public void start() {
        if (enabled) {
            CustomizableThreadFactory threads = new CustomizableThreadFactory("reckon-heap-trimmer-");
            threads.setDaemon(true);
            ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(threads);
            var unused = started.scheduleWithFixedDelay(this::check, 0, EVERY_SECONDS, TimeUnit.SECONDS);
            timer = started;
        }
    }

    @Override
    public void stop() {
        ScheduledExecutorService started = timer;
        timer = null;
        if (started != null) {
            started.shutdownNow();
        }
    }

    @Override
    public boolean isRunning() {
        return timer != null;
    }
}
