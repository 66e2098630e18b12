package dev.reckon.internal.cache;

import dev.reckon.internal.support.Backoff;
import java.time.Duration;

/**
 * The state machine of an {@link Informer}. It has no thread, clock or I/O.
 *
 * <pre>
 *                     found                 listed
 *   start -&gt; DISCOVER -----&gt;      LIST     ------&gt;  WATCH --+  the watch has ended:
 *               ^                 |  ^               | | ^   |  resume from its last version
 *               +------ 404 ------+  +-- see below --+ | +---+
 *               +----------------- 404 ----------------+
 * </pre>
 *
 * <p>WATCH goes back to LIST when its version has expired, when a reader wants a fresh list, and when six watches in a
 * row have failed or ended at once. It also does if the server could not be reached: it may be back on a restored etcd,
 * and would accept a watch from a version that it has not reached, and stay silent. Any other failure repeats the step
 * after a backoff.
 */
final class InformerSteps {
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(4));
    private static final int STALE_LISTS_BEFORE_RESET = 5;
    private static final int PERSISTENT_FAILURES = 6;

    enum Step {
        DISCOVER,
        LIST,
        WATCH
    }

    private Step next = Step.DISCOVER;
    private int failures;
    private int staleLists;

    Step next() {
        return next;
    }

    /** Returns how long to wait before the next step. */
    Duration backoff() {
        return failures == 0 ? Duration.ZERO : BACKOFF.after(failures);
    }

    boolean hasFailed() {
        return failures > 0;
    }

    boolean keepsFailing() {
        return failures >= PERSISTENT_FAILURES;
    }

    void discovered() {
        next = Step.LIST;
    }

    /**
     * Notes a list that is older than what was read before, and returns whether to believe it. One such list comes from
     * a server that lags; several in a row mean that etcd was restored from a backup.
     */
    boolean believesStaleList() {
        return ++staleLists >= STALE_LISTS_BEFORE_RESET;
    }

    void listed() {
        staleLists = 0;
        next = Step.WATCH;
    }

    /** The watch's version has expired, or a reader wants a fresh list. */
    void relist() {
        next = next == Step.WATCH ? Step.LIST : next;
    }

    void delivered() {
        failures = 0;
    }

    void watchEnded(boolean lasted) {
        failures = lasted ? 0 : failures + 1;
        if (keepsFailing()) {
            relist();
        }
    }

    /** Notes a failed step. While the server is unsettled, refusals prove little. */
    void failed(int code, boolean serverUnsettled) {
        failures++;
        boolean unreachable = code == 0 || code == 502 || code == 503;
        if (code == 404) {
            next = Step.DISCOVER;
        } else if (unreachable || (keepsFailing() && !serverUnsettled)) {
            relist();
        }
    }
}
