package dev.reckon.internal.support;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the engine's threads, and remembers any that died of a bug, which liveness then reports. */
public final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    private static final int IDLE_SECONDS = 2;

    private final ThreadFactory factory;
    private final Set<String> dead = ConcurrentHashMap.newKeySet();

    public Threads(ThreadFactory factory) {
        this.factory = factory;
    }

    /** Starts a daemon, so that a pass that never returns cannot keep the JVM from ending. */
    public Thread start(String name, Runnable job) {
        return start(name, factory.newThread(job), true);
    }

    /** Starts a thread that keeps the JVM up, as nothing else would in an application with no web server. */
    public void startAnchor(String name, Runnable job) {
        start(name, new Thread(job), false);
    }

    /** Returns a pool of daemons, which end when they have been idle for a while. So it needs no shutdown. */
    public Executor pool(String name, int most) {
        ThreadFactory named = job -> prepare(name, factory.newThread(job), true);
        ThreadPoolExecutor pool = most == Integer.MAX_VALUE
                ? new ThreadPoolExecutor(0, most, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), named)
                : new ThreadPoolExecutor(
                        most, most, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private Thread start(String name, Thread thread, boolean daemon) {
        prepare(name, thread, daemon).start();
        return thread;
    }

    private Thread prepare(String name, Thread thread, boolean daemon) {
        thread.setName("reckon-" + name);
        thread.setDaemon(daemon);
        thread.setUncaughtExceptionHandler((same, cause) -> {
            dead.add(same.getName());
            LOG.error("Thread {} died, so liveness now fails. Restart the operator.", same.getName(), cause);
        });
        return thread;
    }

    public List<String> dead() {
        return List.copyOf(dead);
    }
}
