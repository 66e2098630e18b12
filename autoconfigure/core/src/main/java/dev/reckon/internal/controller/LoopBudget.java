package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Detects that a primary's writes do not settle, and slows it down.
 *
 * <p>Each pass that writes spends from a budget, and spends more the more it looks like part of a loop; see
 * {@link Cost}. An edit, a quiet time or a child that becomes ready refills the budget, and a change from outside gives
 * back half. Once the budget is spent, the events that feed the loop have to wait. Timers and edits never wait.
 */
final class LoopBudget {
    private static final int BUDGET = 1000;
    private static final long QUIET = Duration.ofSeconds(10).toNanos();
    // A change that comes later than this after our last write is news, and no reaction to that write.
    private static final long REACTION_TIME = Duration.ofMillis(500).toNanos();
    private static final int LONGEST_HOLD_SECONDS = 30;

    /** The sorts of pass that write, each with the number of them that spends the budget. */
    private enum Cost {
        /** It wrote what someone had undone. */
        REPEAT(4),
        /** It gave a field yet another value, and nothing had changed. */
        PROBED_CHURN(3),
        /** It gave a field yet another value in answer to the last, and a timer rules out a probe. */
        PACED_CHURN(20),
        STEP(200),
        /** The reconciler had asked for it with no delay, as one does that works through a list. */
        ASKED_STEP(1000);

        final int points;

        Cost(int passes) {
            points = (BUDGET + passes - 1) / passes;
        }
    }

    private final ObjectKey primary;
    private final String manager;
    private final OwnWrites ownWrites;
    private final Rewrites rewrites = new Rewrites();
    private final Map<ObjectKey, ObjectKey> siblings = new HashMap<>();

    private int spent;
    // Passes that wrote although the budget was spent.
    private int overdrafts;
    private int mostReady;
    private @Nullable Loop loop;
    // Null unless the loop is known to be about one field.
    private Rewrites.@Nullable Field culprit;

    // If other primaries of this application caused the coming pass, the most that any of them had spent. Otherwise it
    // is negative.
    private int inherited = -1;
    private boolean created;
    private boolean hurried;
    private int writes = 1;
    private long wroteAt;
    private long slot;
    private long busyUntil;

    LoopBudget(ObjectKey primary, String manager, OwnWrites ownWrites) {
        this.primary = primary;
        this.manager = manager;
        this.ownWrites = ownWrites;
    }

    @Nullable
    Loop loop() {
        return loop;
    }

    /** Returns whether nothing has happened for long enough to forget it all. */
    boolean isOver(long now) {
        return inherited < 0 && now - busyUntil > QUIET;
    }

    /** Returns whether someone's change to the primary touches anything but the fields that we keep writing. */
    boolean isEdit(StoredObject before, StoredObject after) {
        List<List<String>> paths = FieldPaths.between(before, after);
        return paths.isEmpty()
                || paths.stream()
                        .anyMatch(path -> Rewrites.isContent(path) && !rewrites.has(new Rewrites.Field(primary, path)));
    }

    /**
     * Returns whether someone sets a mark on the primary that a pass has taken off, and too late for that to be a
     * rival's answer.
     */
    boolean isRequest(Change change, long now) {
        return now - wroteAt > REACTION_TIME && change.key().equals(primary) && rewrites.isBackIn(change.latest());
    }

    /**
     * Notes a change that calls for a pass, and returns the earliest time at which that pass may run.
     *
     * @param author null if it is not this application's
     */
    long admit(Change change, OwnWrites.@Nullable Author author, long now) {
        ObjectKey object = change.key();
        if (author == null) {
            siblings.remove(object);
            if (culprit == null && now - wroteAt > REACTION_TIME && !rewrites.wroteLast(object)) {
                refund(spent / 2);
            }
        } else {
            inherited = Math.max(inherited, author.spent());
            if (change.before() == null && object.equals(primary)) {
                // A new resource starts with what its creator had spent, or a loop in which each resource creates the
                // next would never be found.
                created = true;
                spent = author.spent() + 2 * Cost.STEP.points;
            } else if (!author.primary().equals(primary) && rewrites.wroteLast(object)) {
                siblings.put(object, author.primary());
            }
        }
        long due = Math.max(now, notBefore(change, now));
        busyUntil = due > now ? Math.max(busyUntil, due) : busyUntil;
        return due;
    }

    int spent() {
        return spent;
    }

    /**
     * Charges a finished pass, and returns when the next is to run.
     *
     * @param ready how many of its declared children are ready
     */
    RequeuePolicy.Plan after(
            List<WriteResult> results,
            List<Trigger> causes,
            int ready,
            RequeuePolicy.Plan plan,
            long now,
            Instant wall) {
        boolean paced = (plan.reason() == RequeueReason.TIMER || plan.reason() == RequeueReason.RETRY)
                && !plan.delay().isZero();
        boolean unpaced = hurried
                || causes.stream()
                        .anyMatch(cause -> cause.key() != null
                                || cause.type() == Trigger.Type.PROBE
                                || cause.type() == Trigger.Type.CONFLICT);
        boolean answering = causes.stream().map(Trigger::key).allMatch(key -> key == null || rewrites.wroteLast(key));
        boolean probed = causes.stream().allMatch(cause -> cause.type() == Trigger.Type.PROBE);
        // A pass that a timer paced is not charged. Its writes are still noted, so that the next pass is compared with
        // them.
        Rewrites.Rewrite rewrite = rewrites.add(results);
        Cost cost = rewrite == null || !unpaced ? null : costOf(rewrite, probed, paced && answering);
        hurried = plan.reason() == RequeueReason.TIMER && !paced;
        if (culprit == null && cost != Cost.REPEAT) {
            if (ready > mostReady) {
                refund(spent);
            } else if (inherited >= 0 && inherited < spent && !created && cost == Cost.STEP) {
                // All primaries in a loop spend at the same rate. One that only follows a busy primary is in no loop
                // of its own, so it is never charged more than that one.
                refund(spent - inherited - cost.points);
            }
        }
        mostReady = Math.max(mostReady, ready);
        inherited = -1;
        if (rewrite == null || cost == null) {
            return plan;
        }
        writes = (int) results.stream().filter(WriteResult::isChange).count();
        spend(cost, rewrite, now, wall);
        created = false;
        if (spent >= BUDGET) {
            return hurried ? plan.heldFor(Duration.ofNanos(slot(now) - now)) : plan;
        }
        // A field that keeps changing may be unstable output, or honest steps. A probe, which is a pass with no new
        // input, tells them apart. There is none while a timer is pending, as it would take the next step too early.
        boolean suspect =
                rewrite.sort() == Rewrites.Sort.CHURN && answering && (probed || spent >= 4 * Cost.STEP.points);
        return plan.orSooner(RequeueReason.PROBE, suspect && !paced ? Duration.ZERO : null);
    }

    private Cost costOf(Rewrites.Rewrite rewrite, boolean probed, boolean pacedAnswer) {
        if (rewrite.sort() == Rewrites.Sort.REPEAT) {
            return Cost.REPEAT;
        } else if (rewrite.sort() == Rewrites.Sort.CHURN && probed) {
            return Cost.PROBED_CHURN;
        } else if (rewrite.sort() == Rewrites.Sort.CHURN
                && pacedAnswer
                && Rewrites.isContent(rewrite.field().path())) {
            return Cost.PACED_CHURN;
        }
        return hurried ? Cost.ASKED_STEP : Cost.STEP;
    }

    private void spend(Cost cost, Rewrites.Rewrite rewrite, long now, Instant wall) {
        boolean step = cost == Cost.STEP || cost == Cost.ASKED_STEP;
        if (culprit != null && step && !rewrite.field().equals(culprit)) {
            // Writes to other fields must not keep a loop on the dashboard once it has ended.
            return;
        }
        overdrafts += spent >= BUDGET ? 1 : 0;
        spent = Math.min(BUDGET, spent + cost.points);
        wroteAt = now;
        Instant since = loop == null ? wall : loop.since();
        if (spent >= BUDGET && !step) {
            culprit = rewrite.field();
            loop = cost == Cost.REPEAT
                    ? LoopText.fight(rewrite, manager, siblings.get(culprit.object()), since)
                    : LoopText.unstable(culprit, true, since);
        } else if (loop == null && (overdrafts > 1 || (overdrafts > 0 && created))) {
            // Blame the field only after the primary has been slowed down. If a busy input were the cause, a change
            // would have come in that time.
            loop = LoopText.unstable(rewrite.field(), false, since);
        }
        siblings.keySet().removeIf(object -> !rewrites.wroteLast(object));
        busyUntil = Math.max(busyUntil, now + (culprit == null ? 0 : hold()));
    }

    private void refund(int points) {
        if (points > 0) {
            spent -= points;
            overdrafts = 0;
            loop = null;
        }
    }

    private long notBefore(Change change, long now) {
        if (spent < BUDGET) {
            return now;
        } else if (culprit == null) {
            return loop == null && !created ? wroteAt + 3 * REACTION_TIME : slot(now);
        }
        boolean feeds = culprit.object().equals(change.key())
                && (change.after() != null || culprit.path().equals(Rewrites.EXISTENCE))
                && !(culprit.object().equals(primary) && culprit.path().get(0).equals("status"));
        // A change that does not feed the loop also makes the pass write the unstable field. So it waits too, but only
        // a second for each write.
        return wroteAt
                + (feeds ? hold() : Math.min(hold(), Duration.ofSeconds(writes).toNanos()));
    }

    private long hold() {
        return Duration.ofSeconds((long) Math.min(LONGEST_HOLD_SECONDS, Math.pow(2, overdrafts)))
                .toNanos();
    }

    private long slot(long now) {
        slot = slot > now ? slot : ownWrites.nextSlot(writes, now);
        return slot;
    }
}
