package dev.reckon.internal.controller;

import java.time.Duration;

/**
 * Finds a loop that runs through someone else, by whatever objects. A resource that has been writing without a break is
 * made to pause. A busy input goes on changing in that pause, while a reaction to our writes stops.
 */
final class Reactions {
    static final long PAUSE = Duration.ofMillis(1600).toNanos();
    private static final long REACTION_TIME = Duration.ofMillis(500).toNanos();
    private static final long LONGEST_BREAK = Duration.ofSeconds(1).toNanos();
    private static final long PATIENCE = Duration.ofSeconds(6).toNanos();
    private static final int SILENT_PAUSES = 2;

    private long since;
    private long wroteAt = Long.MIN_VALUE / 2;
    private boolean pausing;
    private int silentPauses;

    /** Takes in someone else's change, and returns whether it has to wait for the end of a pause. */
    boolean delays(long now) {
        if (pausing && now - wroteAt > REACTION_TIME) {
            restart(now);
        }
        return pausing;
    }

    /** Takes in a pass that someone else's change has caused. */
    void after(boolean wrote, long now) {
        if (pausing ? !wrote : wrote && now - wroteAt > LONGEST_BREAK) {
            restart(now);
        } else if (pausing) {
            silentPauses++;
        } else {
            pausing = wrote && now - since >= PATIENCE;
        }
        wroteAt = wrote ? now : wroteAt;
    }

    boolean isLoop() {
        return silentPauses >= SILENT_PAUSES;
    }

    private void restart(long now) {
        since = now;
        pausing = false;
        silentPauses = 0;
    }
}
