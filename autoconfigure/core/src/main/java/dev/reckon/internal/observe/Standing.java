package dev.reckon.internal.observe;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.ResourceListener;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Pause;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where one resource stands, which the metrics count. Whoever wants to know more of it extends this, so that each
 * resource has one listener and one lock.
 */
public class Standing implements ResourceListener {
    /** Gives each resource its standing. */
    @FunctionalInterface
    public interface Keeper {
        Keeper PLAIN = (tally, primary) -> new Standing(tally);

        Standing open(Tally tally, StoredObject primary);

        /** Does what time has made due. Called by one thread, often. */
        default void tick() {}
    }

    private final Tally tally;
    private LastState last = LastState.PENDING;
    // The state under which the tally counts it; null once it counts no more.
    private @Nullable State counted = State.PENDING;
    private @Nullable Loop loop;
    private boolean running;
    private boolean paused;
    private boolean ignored;
    private boolean deleted;
    // A pass that outlasts its term says nothing of the resource.
    private boolean standingBy;

    protected Standing(Tally tally) {
        this.tally = tally;
        tally.add(State.PENDING, 1);
    }

    @Override
    public synchronized void observed(StoredObject primary) {
        if (last.followsStatus() && (tally.elects || !running)) {
            followStatus(primary);
        }
    }

    @Override
    public void wrote(WriteResult write) {
        tally.metrics.write(tally.spec.name(), write.outcome());
    }

    @Override
    public synchronized void started(long waitedNanos) {
        tally.metrics.queueWait(tally.spec.name(), waitedNanos);
        running = true;
        standingBy = false;
    }

    @Override
    public synchronized void stuck(String why) {
        last = standingBy ? last : LastState.stuck(why);
        recount();
    }

    @Override
    public void finished(Finished pass) {
        Verdict verdict = pass.verdict();
        if (ranReconciler(pass)) {
            tally.metrics.pass(tally.spec.name(), verdict.result(), pass.nanos());
        }
        synchronized (this) {
            running = false;
            if (verdict.state() != null && !standingBy) {
                paused = verdict.state() == State.PAUSED;
                ignored = verdict.state() == State.IGNORED;
                last = LastState.of(verdict, false);
            }
            recount();
        }
    }

    @Override
    public void requeued(RequeueReason reason, Duration delay) {
        tally.metrics.requeue(tally.spec.name(), reason);
    }

    @Override
    public void delayed(Duration delay) {}

    @Override
    public synchronized void loop(@Nullable Loop found) {
        if (found != null && loop == null) {
            tally.metrics.loop(tally.spec.name(), found.type());
        }
        loop = found;
        recount();
    }

    @Override
    public synchronized void paused(boolean paused) {
        this.paused = paused || last.reason().equals(Pause.BY_RECONCILER);
        recount();
    }

    @Override
    public synchronized void ignored(boolean ignored) {
        this.ignored = ignored;
        recount();
    }

    @Override
    public synchronized void stoodBy(@Nullable StoredObject primary) {
        // Another replica may change all of this.
        standingBy = true;
        loop = null;
        followStatus(primary);
    }

    @Override
    public void removed() {
        stopCounting();
    }

    /** Returns false for a pass that found its primary paused or someone else's, and so counts as none. */
    protected static boolean ranReconciler(Finished pass) {
        return pass.verdict().state() != State.PAUSED && pass.verdict().state() != State.IGNORED;
    }

    /** Counts it as deleted until {@link #stopCounting}. */
    protected final synchronized void countAsDeleted() {
        deleted = true;
        loop = null;
        recount();
    }

    protected final synchronized void stopCounting() {
        if (counted != null) {
            tally.add(counted, -1);
            counted = null;
        }
    }

    /** Hears that the state has been taken from a primary's status. The lock is held. */
    protected void followed(@Nullable StoredObject primary) {}

    protected final synchronized State state() {
        if (deleted) {
            return State.DELETED;
        } else if (last.state() == State.STUCK) {
            return State.STUCK;
        } else if (ignored) {
            return State.IGNORED;
        } else if (paused || last.state() == State.PAUSED) {
            // Once it is resumed, nothing is known until its next pass.
            return paused ? State.PAUSED : State.PENDING;
        }
        return loop != null ? State.LOOPING : last.state();
    }

    protected final synchronized LastState last() {
        return last;
    }

    protected final synchronized @Nullable Loop currentLoop() {
        return loop;
    }

    protected final synchronized boolean isStandingBy() {
        return standingBy;
    }

    protected final synchronized boolean isRunning() {
        return running;
    }

    protected final synchronized boolean isPaused() {
        return paused;
    }

    private void followStatus(@Nullable StoredObject primary) {
        last = LastState.storedOn(primary, tally.spec);
        if (!tally.elects && last.state() == State.READY) {
            // Its first pass here is about to come, and may well find otherwise.
            last = LastState.PENDING;
        } else {
            paused = last.state() == State.PAUSED;
            followed(primary);
        }
        recount();
    }

    private void recount() {
        if (counted != null && counted != state()) {
            tally.add(counted, -1);
            counted = state();
            tally.add(counted, 1);
        }
    }
}
