package dev.reckon.internal.cluster;

import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.support.Backoff;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The one loop for a write that can lose a race with someone else's. */
public final class Attempts {
    private static final int MOST = 20;
    private static final Backoff AFTER_RACE = new Backoff(Duration.ofMillis(1), Duration.ofMillis(200));

    /** Works out a write from the newest state, and sends it. */
    @FunctionalInterface
    public interface Attempt<R> {
        /**
         * Returns the result, or null to be called again.
         *
         * @param lost the 409 or 404 that ended the previous attempt, after which the caches may be behind
         */
        @Nullable
        R run(@Nullable ApiFailure lost);
    }

    private Attempts() {}

    /** Repeats an attempt until it has a result, and throws {@link Superseded} if others keep coming between. */
    public static <R> R untilDone(Object subject, Attempt<R> attempt) {
        ApiFailure lost = null;
        for (int count = 1; count <= MOST; count++) {
            try {
                R result = attempt.run(lost);
                if (result != null) {
                    return result;
                }
                lost = null;
            } catch (ApiFailure failure) {
                if (!failure.isRace()) {
                    throw failure;
                }
                lost = failure;
                Fence.sleep(AFTER_RACE.after(count));
            }
        }
        throw new Superseded(
                "Cannot update " + subject + ": others changed it " + MOST + " times meanwhile. Try again.");
    }
}
