package dev.reckon.internal.controller;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hears what happens to one resource. Calls must be quick, since most are made under the dispatcher's lock. */
public interface ResourceListener {
    /**
     * A pass that has ended.
     *
     * @param generation the primary's generation that it worked from
     * @param outcome null if the pass could not even begin
     */
    record Finished(
            Instant startedAt,
            long nanos,
            Verdict verdict,
            long generation,
            List<Trigger> triggers,
            @Nullable PassOutcome outcome) {}

    /** The watch has delivered a state. */
    void observed(StoredObject primary);

    void started(long waitedNanos);

    void wrote(WriteResult write);

    /** The pass has timed out, and has not returned yet. */
    void stuck(String why);

    void finished(Finished pass);

    void requeued(RequeueReason reason, Duration delay);

    /** A change has come, and its pass has to wait. */
    void delayed(Duration delay);

    /** A loop was found, or with null, has ended. */
    void loop(@Nullable Loop loop);

    void paused(boolean paused);

    /** A standby has asked the reconciler whether it handles the resource. */
    void ignored(boolean ignored);

    /** This replica no longer leads. */
    void stoodBy(@Nullable StoredObject primary);

    /** The resource is gone, or has left the reconciler's selector. */
    void removed();
}
