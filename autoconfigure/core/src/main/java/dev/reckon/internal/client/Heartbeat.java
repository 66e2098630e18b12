package dev.reckon.internal.client;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Finds out that the API server has frozen, which closes no connection. Over HTTP/2 the watches' pings show it, at no
 * cost in requests. Otherwise the server is asked, but only after a silence, and only while someone wants to know.
 */
final class Heartbeat {
    static final Duration PING_EVERY = Duration.ofSeconds(5);
    static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final long SILENCE = Duration.ofSeconds(9).toNanos();

    private final ApiHealth health;
    private final BooleanSupplier probe;
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile boolean pinged;

    /** The probe sends one request, reports it to the health, and returns whether it was answered. */
    Heartbeat(ApiHealth health, BooleanSupplier probe) {
        this.health = health;
        this.probe = probe;
    }

    void watchOpened(boolean withPings) {
        pinged = withPings;
    }

    /** A ping that gets no answer breaks the watches. So does much else, which one request tells apart. */
    void watchBroke() {
        if (pinged) {
            pinged = false;
            ask();
        }
    }

    void check() {
        if (!pinged && health.silentNanos() > SILENCE) {
            ask();
        }
    }

    private void ask() {
        if (probing.compareAndSet(false, true)) {
            Thread thread = new Thread(
                    () -> {
                        try {
                            // It takes two failures to make an outage.
                            for (int attempt = 1; attempt <= 2; attempt++) {
                                if (probe.getAsBoolean() || health.isOutage()) {
                                    break;
                                }
                            }
                            // One that is refused at once must not be repeated at once.
                            Fence.sleep(Duration.ofSeconds(1));
                        } finally {
                            probing.set(false);
                        }
                    },
                    "reckon-heartbeat");
            thread.setDaemon(true);
            thread.start();
        }
    }
}
