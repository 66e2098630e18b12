package dev.reckon.internal.support;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the engine's threads. A job that throws is logged and run again, so one unexpected exception stops nothing.
 * Only a lack of memory ends a thread, which liveness then reports.
 */
public final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    private static final int IDLE_SECONDS = 2;
    private static final Backoff RESTART = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    private final ThreadFactory factory;
    private final Set<String> dead = ConcurrentHashMap.newKeySet();

    private final Map<String, Executor> pools = new ConcurrentHashMap<>();

    public Threads(ThreadFactory factory) {
        this.factory = factory;
    }

    /** Throws a failure again if no thread can be trusted to go on after it. */
    public static void rethrowIfFatal(Throwable failure) {
        if (failure instanceof OutOfMemoryError fatal) {
            throw fatal;
        }
    }

    /** Starts a daemon, so that a pass that never returns cannot keep the JVM from ending. */
    public Thread start(String name, Runnable job) {
        return start(name, factory.newThread(() -> runToItsEnd(job)), true);
    }

    /** Starts a thread that keeps the JVM up, as nothing else would in an application with no web server. */
    public void startAnchor(String name, Runnable job) {
        start(name, new Thread(() -> runToItsEnd(job)), false);
    }

    /**
     * Returns a pool that runs so many jobs at once. All pools of one name share their daemons, which end when they
     * have been idle for a while. So it needs no shutdown.
     */
    public Executor pool(String name, int most) {
        Executor daemons = pools.computeIfAbsent(
                name,
                same -> new ThreadPoolExecutor(
                        0,
                        Integer.MAX_VALUE,
                        IDLE_SECONDS,
                        TimeUnit.SECONDS,
                        new SynchronousQueue<>(),
                        job -> prepare(name, factory.newThread(job), true)));
        return most == Integer.MAX_VALUE ? daemons : new Limited(daemons, most);
    }

    private static void runToItsEnd(Runnable job) {
        for (int failures = 1; ; failures++) {
            try {
                job.run();
                return;
            } catch (RuntimeException | Error e) {
                rethrowIfFatal(e);
                LOG.error(
                        "Thread {} failed, and goes on.", Thread.currentThread().getName(), e);
            }
            // Clears a stray interrupt, which would make every pause end at once. Each job knows when to stop.
            Thread.interrupted();
            LockSupport.parkNanos(RESTART.after(failures).toNanos());
        }
    }

    private Thread start(String name, Thread thread, boolean daemon) {
        prepare(name, thread, daemon).start();
        return thread;
    }

    private Thread prepare(String name, Thread thread, boolean daemon) {
        thread.setName("reckon-" + name);
        thread.setDaemon(daemon);
        thread.setUncaughtExceptionHandler((same, cause) -> {
            if (cause instanceof OutOfMemoryError) {
                dead.add(same.getName());
                LOG.error("Thread {} ran out of memory, so liveness now fails.", same.getName(), cause);
            } else {
                LOG.error("A task on thread {} failed. Its pool goes on.", same.getName(), cause);
            }
        });
        return thread;
    }

    public List<String> dead() {
        return List.copyOf(dead);
    }
}
