package dev.reckon.internal.client;

import dev.reckon.ClusterException;

/** Decides, just before each write is sent, whether its author may still write. */
@FunctionalInterface
public interface Fence {
    Fence OPEN = () -> {};

    /** Returns normally, or throws {@link Closed}. */
    void check();

    /** The pass has ended or timed out, or the replica does not lead. */
    final class Closed extends ClusterException {
        private static final long serialVersionUID = 1L;

        public Closed(String message) {
            super(0, message);
        }
    }
}
