package dev.reckon.internal.support;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Delays that double up to a limit, and stay there however many failures follow. */
public record Backoff(Duration initial, Duration max) {
    /** Returns the delay after so many failures in a row, less up to a fifth so that retries spread out. */
    public Duration after(int failures) {
        double nanos = Math.min((double) max.toNanos(), initial.toNanos() * Math.pow(2, Math.max(0, failures - 1)));
        return Duration.ofNanos((long) (nanos * ThreadLocalRandom.current().nextDouble(0.8, 1)));
    }
}
