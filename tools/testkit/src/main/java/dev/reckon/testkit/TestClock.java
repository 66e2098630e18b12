package dev.reckon.testkit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A clock that runs as the real one does, and can be moved on. As the bean {@code reckonClock}, which
 * {@link ReckonTest} provides, it drives the engine's timers: requeues, retries and resyncs. Time limits and Leases
 * keep to real time.
 */
public final class TestClock extends Clock {
    private final AtomicReference<Duration> ahead;
    private final ZoneId zone;

    /** Starts at the present, in UTC. */
    public TestClock() {
        this(new AtomicReference<>(Duration.ZERO), ZoneOffset.UTC);
    }

    private TestClock(AtomicReference<Duration> ahead, ZoneId zone) {
        this.ahead = ahead;
        this.zone = zone;
    }

    /**
     * Moves it on. Passes that are due by then run within a moment. A timer counts from the end of its pass, so wait
     * until the operator is idle first.
     */
    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("A clock cannot go back. Give advance a positive duration.");
        }
        ahead.accumulateAndGet(time, Duration::plus);
    }

    @Override
    public Instant instant() {
        return Instant.now().plus(ahead.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return new TestClock(ahead, other);
    }
}
