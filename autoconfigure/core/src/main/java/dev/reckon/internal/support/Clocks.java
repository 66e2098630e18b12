package dev.reckon.internal.support;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;

/**
 * The times of the engine.
 *
 * @param wall for what people and the cluster read
 * @param monotonic nanoseconds, for every deadline
 * @param timer the same for when passes are due, which a test may move on
 */
public record Clocks(Clock wall, LongSupplier monotonic, LongSupplier timer) {
    public Clocks(Clock wall, LongSupplier monotonic) {
        this(wall, monotonic, monotonic);
    }

    /** Returns clocks whose timers follow a given one. Time limits and Leases do not, or a jump would end them. */
    public static Clocks following(Clock clock) {
        Instant origin = clock.instant();
        return new Clocks(
                clock,
                system().monotonic(),
                () -> Duration.between(origin, clock.instant()).toNanos());
    }

    public long timerNanos() {
        return timer.getAsLong();
    }

    /** The monotonic time starts near zero, so that times compare with {@code <} and never wrap. */
    public static Clocks system() {
        long origin = System.nanoTime();
        return new Clocks(Clock.systemUTC(), () -> System.nanoTime() - origin);
    }

    public Instant now() {
        return wall.instant();
    }

    /** Returns the time as Kubernetes writes one. */
    public String timestamp() {
        return now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public long nanos() {
        return monotonic.getAsLong();
    }
}
