package dev.reckon.internal.webhook;

import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The threads of the webhook server, which shakes hands and reads on them with no time limit of its own. An interrupt
 * closes a thread's connection, so that is how a slow client, or a slow hook, is cut off.
 */
final class Exchanges implements Executor {
    private static final long TO_READ = Duration.ofSeconds(5).toNanos();
    private static final long TO_ANSWER =
            Duration.ofSeconds(WebhookManifests.TIMEOUT_SECONDS).toNanos();
    private static final int MOST_READING = 128;

    private final Clocks clocks;
    private final ExecutorService threads;
    // The deadlines of those that still read, the oldest first, and of those that answer.
    private final Map<Thread, Long> reading = new LinkedHashMap<>();
    private final Map<Thread, Long> answering = new HashMap<>();

    Exchanges(Clocks clocks) {
        this.clocks = clocks;
        this.threads = Executors.newCachedThreadPool(job -> {
            Thread thread = new Thread(job, "reckon-webhook");
            thread.setDaemon(true);
            return thread;
        });
    }

    @Override
    public void execute(Runnable exchange) {
        threads.execute(() -> {
            begin();
            try {
                exchange.run();
            } finally {
                end();
            }
        });
    }

    /** Notes that this thread has the whole request. */
    synchronized void hasRead() {
        if (reading.remove(Thread.currentThread()) != null) {
            answering.put(Thread.currentThread(), clocks.nanos() + TO_ANSWER);
        }
    }

    synchronized void cutOffOverdue() {
        for (Map<Thread, Long> deadlines : List.of(reading, answering)) {
            deadlines.forEach((thread, deadline) -> {
                if (clocks.nanos() > deadline) {
                    thread.interrupt();
                }
            });
        }
    }

    void stop() {
        threads.shutdownNow();
    }

    /** The slowest client makes room, so that any number of them cannot keep the API server out. */
    private synchronized void begin() {
        if (reading.size() >= MOST_READING) {
            Thread oldest = reading.keySet().iterator().next();
            reading.remove(oldest);
            oldest.interrupt();
        }
        reading.put(Thread.currentThread(), clocks.nanos() + TO_READ);
    }

    private synchronized void end() {
        reading.remove(Thread.currentThread());
        answering.remove(Thread.currentThread());
    }
}
