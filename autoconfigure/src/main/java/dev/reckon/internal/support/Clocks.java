package dev.reckon.internal.support;

import java.time.Clock;
import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * The two times of the engine.
 *
 * @param wall for what people and the cluster read
 * @param monotonic nanoseconds, for every deadline and delay
 */
public record Clocks(Clock wall, LongSupplier monotonic) {
    /** The monotonic time starts near zero, so that times compare with {@code <} and never wrap. */
    public static Clocks system() {
        long origin = System.nanoTime();
        return new Clocks(Clock.systemUTC(), () -> System.nanoTime() - origin);
    }

    public Instant now() {
        return wall.instant();
    }

    public long nanos() {
        return monotonic.getAsLong();
    }
}
