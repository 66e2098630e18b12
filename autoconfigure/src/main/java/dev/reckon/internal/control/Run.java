package dev.reckon.internal.control;

import dev.reckon.Ref;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.leader.Leadership;
import dev.reckon.internal.pass.Assignment;
import dev.reckon.internal.queue.Schedule;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.wire.Fence;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A pass in progress, and the fence around its writes. */
final class Run implements Fence {
    final Tracked tracked;
    final Raw primary;
    final Schedule.Work<Ref, Trigger> work;
    final Thread thread = Thread.currentThread();
    final long startedAt;
    final boolean edited;
    final boolean conflictedBefore;
    final Assignment assignment;
    // Open until the timeout has been reported in the status, which the retry must not overtake.
    final CountDownLatch reported = new CountDownLatch(1);
    volatile boolean timedOut;
    // Guarded by the dispatcher's lock.
    boolean returned;
    private final Leadership leadership;
    private final long term;
    private volatile @Nullable String closedBecause;

    Run(Tracked tracked, Raw primary, Schedule.Work<Ref, Trigger> work, Leadership leadership, long now) {
        this.tracked = tracked;
        this.primary = primary;
        this.work = work;
        this.leadership = leadership;
        this.term = tracked.term;
        this.startedAt = now;
        this.edited = tracked.edited;
        this.conflictedBefore = tracked.conflicts > 0 || tracked.failures > 0;
        boolean resync = work.causes().contains(Trigger.of(Cause.Type.RESYNC));
        this.assignment = new Assignment(
                primary, tracked.entry, tracked.memory, this, resync, tracked.vanished, tracked.orphaning);
    }

    void close(String because) {
        closedBecause = closedBecause == null ? because : closedBecause;
    }

    /** Returns the fence of this pass's term alone. */
    Fence term() {
        return () -> {
            if (leadership.term() != term) {
                throw new Fence.Closed("This replica no longer leads, so the pass for " + primary + " may not go on.");
            }
        };
    }

    @Override
    public void check() {
        if (closedBecause != null) {
            throw new Fence.Closed("The pass for " + primary + " may not go on: " + closedBecause + ".");
        } else if (leadership.term() != term) {
            term().check();
        }
    }
}
