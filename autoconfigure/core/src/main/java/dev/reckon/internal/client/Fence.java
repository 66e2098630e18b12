package dev.reckon.internal.client;

import dev.reckon.ClusterException;
import dev.reckon.internal.model.ObjectKey;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Decides, just before each write is sent, whether its author may still write. */
@FunctionalInterface
public interface Fence {
    Fence OPEN = () -> {};

    /** Returns normally, or throws {@link Closed}. */
    void check();

    /**
     * Hears of a write before it is sent, since its event can overtake its reply.
     *
     * @param from the version that it replaces; empty for a creation, and null for a deletion
     */
    default void writing(ObjectKey object, @Nullable String from) {}

    /** Returns whether someone has asked for this attempt, so that a request that was refused lately is sent again. */
    default boolean insists() {
        return false;
    }

    /** Sleeps between attempts. An interrupt means that the caller is being stopped, and closes its fence. */
    static void sleep(Duration delay) {
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Closed("The thread was interrupted while it waited to send a request again.");
        }
    }

    /** Takes a lock that is held during a request. An interrupt closes the fence, as in {@link #sleep}. */
    static void lock(Lock lock) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Closed("The thread was interrupted while it waited for another's request.");
        }
    }

    /** The pass has ended or timed out, or the replica does not lead. */
    final class Closed extends ClusterException {
        private static final long serialVersionUID = 1L;

        public Closed(String message) {
            this(message, false);
        }

        public Closed(String message, boolean mayHaveLanded) {
            super(0, message, mayHaveLanded);
        }
    }
}
