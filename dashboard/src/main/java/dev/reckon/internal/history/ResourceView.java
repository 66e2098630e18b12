package dev.reckon.internal.history;

import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One resource as one reconciler knows it.
 *
 * @param message what it waits for, or why it failed; empty when it is ready
 * @param observedGeneration the generation that the last finished pass was computed from
 * @param observedResourceVersion the newest version that the watch has delivered
 * @param lastWrittenResourceVersion the version that this reconciler's last write to the resource produced
 * @param watchBehind whether the watch has yet to deliver that write
 * @param lastError the last failure, kept after it is cured
 * @param cause what it has in common with others in the same trouble, as in "wait for a Secret"; null if it has none
 * @param fromStatus whether its state is read from its conditions, as on a standby, and not from a pass here
 * @param staleSince null unless its watch cannot follow it
 * @param reason that of the condition which reports its state; empty if none does
 * @param notReadySince by its condition, so also from before this replica started
 * @param troubles its other conditions that report trouble, each with its message
 * @param deleting whether its deletion has been asked for, whatever its state
 */
public record ResourceView(
        String reconciler,
        String kind,
        String namespace,
        String name,
        State state,
        String message,
        boolean running,
        boolean paused,
        @Nullable Long generation,
        @Nullable Long observedGeneration,
        @Nullable String observedResourceVersion,
        @Nullable String lastWrittenResourceVersion,
        boolean watchBehind,
        long reconciles,
        long conflicts,
        long requeues,
        @Nullable Instant lastPassAt,
        @Nullable Instant nextRequeueAt,
        @Nullable RequeueReason nextRequeueReason,
        @Nullable String lastError,
        @Nullable Loop loop,
        @Nullable Instant lastErrorAt,
        @Nullable String cause,
        boolean fromStatus,
        @Nullable Instant staleSince,
        @Nullable Instant deletedAt,
        String reason,
        @Nullable Instant notReadySince,
        List<String> troubles,
        boolean deleting) {

    /** Returns whether its own setting pauses it, which Resume cannot end. */
    public boolean pausedByReconciler() {
        return paused && reason.equals("PausedByReconciler");
    }
}
