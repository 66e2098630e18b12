package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Assignment;
import dev.reckon.internal.reconcile.children.Checks;
import dev.reckon.internal.view.Cause;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A pass in progress, and the fence around its writes. */
final class ActivePass implements Fence {
    final ResourceState resource;
    final StoredObject primary;
    final WorkQueue.Work<Ref, Trigger> work;
    final Thread thread = Thread.currentThread();
    final long startedAt;
    final boolean edited;
    final boolean conflictedBefore;
    final Assignment assignment;
    // Open until the timeout has been reported in the status, which the retry must not overtake.
    final CountDownLatch reported = new CountDownLatch(1);
    volatile boolean timedOut;
    // Children that have left their watch since the pass began.
    final Queue<StoredObject> vanished = new ConcurrentLinkedQueue<>();
    // Guarded by the dispatcher's lock.
    boolean returned;
    private final Leadership leadership;
    private final long term;
    private volatile @Nullable String closedBecause;
    private volatile @Nullable String supersededBecause;
    private boolean closedEarly;

    ActivePass(
            ResourceState resource,
            StoredObject primary,
            WorkQueue.Work<Ref, Trigger> work,
            Leadership leadership,
            long now) {
        this.resource = resource;
        this.primary = primary;
        this.work = work;
        this.leadership = leadership;
        this.term = resource.term;
        this.startedAt = now;
        this.edited = resource.edited;
        this.conflictedBefore = resource.conflicts > 0 || resource.failures > 0;
        boolean resync = work.causes().contains(Trigger.of(Cause.Type.RESYNC));
        boolean startup = work.causes().contains(Trigger.of(Cause.Type.STARTUP));
        this.assignment = new Assignment(
                primary,
                resource.entry,
                resource.memory,
                this,
                new Checks(this::checkCurrent, vanished),
                startup,
                resync,
                resource.vanished,
                resource.orphaning);
    }

    void close(String because) {
        closedBecause = closedBecause == null ? because : closedBecause;
    }

    /** Notes that the pass has returned. The caller holds the dispatcher's lock. */
    void end() {
        closedEarly = closedBecause != null || leadership.term() != term;
        returned = true;
        close("it has ended. Keep no reference to a Pass; inject Cluster for work outside one");
    }

    /** Returns whether it was cut off, so that what it failed with says nothing of the reconciler. */
    boolean isClosedEarly() {
        return closedEarly;
    }

    /** Ends the reconciler's work, and still lets what it has made of its primary be written. */
    void supersede(String because) {
        supersededBecause = because;
    }

    private void checkCurrent() {
        check();
        if (supersededBecause != null) {
            throw new Superseded(primary + " " + supersededBecause + ".");
        }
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
