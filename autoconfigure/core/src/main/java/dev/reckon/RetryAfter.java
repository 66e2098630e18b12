package dev.reckon;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * A failure that says when to try again, as a throttled service does. Until then only an edit of the spec, or the
 * deletion, causes a pass.
 */
public class RetryAfter extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Duration delay;

    /** Creates one with the message that the resource's condition will show. A negative delay counts as none. */
    public RetryAfter(Duration delay, String message) {
        super(message);
        this.delay = Collections.min(List.of(delay.isNegative() ? Duration.ZERO : delay, Duration.ofDays(365)));
    }

    /** Returns the shortest wait before the retry. */
    public final Duration delay() {
        return delay;
    }
}
