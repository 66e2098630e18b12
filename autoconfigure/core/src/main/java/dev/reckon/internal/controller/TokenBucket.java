package dev.reckon.internal.controller;

import dev.reckon.internal.spec.Settings;

/** Hands out times at a rate, after a burst. Not thread-safe. */
final class TokenBucket {
    private final long interval;
    private final long burst;
    // When the bucket will be full again.
    private long fullAt;

    TokenBucket(Settings.Rate rate) {
        interval = rate.perSecond() == 0 ? 0 : (long) (1e9 / rate.perSecond());
        burst = (rate.burst() - 1) * interval;
    }

    /** Returns when there is a token. */
    long nextAt(long now) {
        return Math.max(now, fullAt - burst);
    }

    /** Takes the next token, and returns its time. */
    long take(long now) {
        long at = nextAt(now);
        fullAt = Math.max(fullAt, now) + interval;
        return at;
    }
}
