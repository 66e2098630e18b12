package dev.reckon.internal.history;

import dev.reckon.internal.support.Clocks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Totals, and their last five minutes in steps of five seconds. */
@SuppressWarnings("EnumOrdinal") // The counts are columns of private arrays.
final class ActivityLog {
    enum Count {
        RECONCILES,
        CONFLICTS,
        REQUEUES
    }

    private static final int STEPS = 60;
    private static final long STEP_MILLIS = 5000;

    private final Clocks clocks;
    private final long[] totals = new long[3];
    private final long[] stepOfSlot = new long[STEPS];
    private final int[][] slots = new int[STEPS][3];

    ActivityLog(Clocks clocks) {
        this.clocks = clocks;
    }

    synchronized void add(Count count) {
        totals[count.ordinal()]++;
        slot(clocks.wall().millis() / STEP_MILLIS)[count.ordinal()]++;
    }

    synchronized long total(Count count) {
        return totals[count.ordinal()];
    }

    synchronized List<ReconcilerView.Activity> recent() {
        List<ReconcilerView.Activity> recent = new ArrayList<>();
        long now = clocks.wall().millis() / STEP_MILLIS;
        for (long step = now - STEPS + 1; step <= now; step++) {
            int[] slot = slot(step);
            recent.add(
                    new ReconcilerView.Activity(Instant.ofEpochMilli(step * STEP_MILLIS), slot[0], slot[1], slot[2]));
        }
        return recent;
    }

    private int[] slot(long step) {
        int index = Math.floorMod(step, STEPS);
        if (stepOfSlot[index] != step) {
            stepOfSlot[index] = step;
            Arrays.fill(slots[index], 0);
        }
        return slots[index];
    }
}
