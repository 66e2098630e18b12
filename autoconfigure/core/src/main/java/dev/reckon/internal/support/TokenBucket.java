package dev.reckon.internal.support;

/** Hands out times at a rate, after a burst. Not thread-safe. */
public final class TokenBucket {
    private final long interval;
    private final long burst;
    // When the bucket will be full again.
    private long fullAt;

    /** With 0 a second, there is no limit. */
    public TokenBucket(double perSecond, int burst) {
        this.interval = perSecond == 0 ? 0 : (long) (1e9 / perSecond);
        this.burst = (burst - 1) * interval;
    }

    /** Returns when there is a token. */
    public long nextAt(long now) {
        return Math.max(now, fullAt - burst);
    }

    /** Takes the next token, and returns its time. */
    public long take(long now) {
        long at = nextAt(now);
        fullAt = Math.max(fullAt, now) + interval;
        return at;
    }

    /** Takes a token if there is one now. */
    public boolean tryTake(long now) {
        return nextAt(now) == now && take(now) == now;
    }
}
