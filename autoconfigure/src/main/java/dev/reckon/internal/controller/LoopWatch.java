package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches one resource for loops, and slows down the events that feed one. Other events, and timers, keep their pace.
 * {@link LoopGuard} finds a field that never settles, {@link Lineage} a chain of our own writes, and {@link Reactions}
 * a chain through someone else.
 */
final class LoopWatch {
    private static final long QUIET = Duration.ofSeconds(10).toNanos();

    private final ObjectKey primary;
    private final OwnWrites ownWrites;
    private final LoopGuard guard;
    private final Reactions reactions = new Reactions();
    // What has woken the resource since its last pass began.
    private @Nullable Lineage cause;
    private boolean created;
    private boolean wokenByOthers;
    // The same for the running pass.
    private boolean reacting;
    private @Nullable Loop feedback;
    private int writesPerPass = 1;
    private long slot;
    private long activeAt;

    LoopWatch(ObjectKey primary, String manager, OwnWrites ownWrites) {
        this.primary = primary;
        this.ownWrites = ownWrites;
        this.guard = new LoopGuard(primary, manager);
    }

    @Nullable
    Loop loop() {
        return guard.loop() != null ? guard.loop() : feedback;
    }

    /** Returns whether nothing has happened for long enough to forget it all. */
    boolean isOver(long now) {
        return cause == null && now - Math.max(activeAt, slot) > QUIET && guard.isOver(now);
    }

    boolean isEdit(StoredObject before, StoredObject after) {
        return guard.isEdit(before, after);
    }

    /**
     * Takes in a change that calls for a pass, and returns when that may run.
     *
     * @param author null if it is someone else's
     */
    long admit(Change change, @Nullable Lineage author, long now) {
        boolean creation = change.before() == null && change.latest().key().equals(primary);
        long due = guard.notBefore(change, now);
        if (author != null) {
            cause = author.or(cause);
            created |= creation;
            return feedback != null || (creation && author.isLoop()) ? Math.max(due, slot(now)) : due;
        }
        wokenByOthers = true;
        if (!reactions.delays(now)) {
            return due;
        }
        return Math.max(due, Math.max(activeAt + Reactions.PAUSE, feedback == null ? 0 : slot(now)));
    }

    /** Returns the lineage of a pass that begins. */
    Lineage begin(String uid, long now) {
        Lineage lineage = cause == null ? Lineage.start(uid, now) : cause.next(uid, created, wokenByOthers, now);
        reacting = wokenByOthers;
        cause = null;
        created = false;
        wokenByOthers = false;
        return lineage;
    }

    /** Takes in a pass, and returns the plan for the next. */
    RequeuePolicy.Plan after(ActivePass pass, List<WriteResult> results, RequeuePolicy.Plan plan, Clocks clocks) {
        long now = clocks.timerNanos();
        List<WriteResult> changes =
                results.stream().filter(WriteResult::isChange).toList();
        if (reacting) {
            reactions.after(!changes.isEmpty(), now);
        }
        if (changes.isEmpty()) {
            feedback = null;
        } else {
            activeAt = now;
            writesPerPass = changes.size();
            if (feedback == null && (pass.lineage().isLoop() || reactions.isLoop())) {
                feedback = describe(changes.get(0), clocks.now());
            }
        }
        RequeuePolicy.Plan guarded = guard.after(results, pass.triggers(), plan, now, clocks.now());
        // A probe would only add writes to a loop that is known.
        return feedback != null && guarded.reason() == RequeueReason.PROBE ? plan : guarded;
    }

    private long slot(long now) {
        slot = slot > now ? slot : ownWrites.nextSlot(writesPerPass, now);
        return slot;
    }

    private static Loop describe(WriteResult write, Instant now) {
        String field = FieldPaths.render(write.paths().isEmpty() ? List.of(LoopGuard.EXISTENCE) : write.paths())
                .get(0);
        return new Loop(
                Loop.Type.UNSTABLE,
                write.key().toString(),
                field,
                null,
                now,
                "The operator's own writes keep causing passes that write again, now " + field + " of " + write.key()
                        + ". Write only what follows from the inputs, with no timestamp, counter or random name.");
    }
}
