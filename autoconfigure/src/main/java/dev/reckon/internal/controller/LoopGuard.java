package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Watches one primary's writes for a field that never settles. The same value written again and again means that a
 * rival keeps undoing it. A new value every time may be honest work, so passes with no new input are run to tell.
 */
final class LoopGuard {
    private static final int STREAK = 5;
    private static final int PROBES = 3;
    // Where a timer rules out probes, passes that only our last writes woke stand in for them. They prove less.
    private static final int STAND_INS = 12;
    private static final int MOST_FIELDS = 64;
    private static final long LONGEST_GAP = Duration.ofSeconds(10).toNanos();
    private static final Duration FIRST_HOLD = Duration.ofSeconds(1);
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(30);
    static final List<String> EXISTENCE = List.of("(the whole object)");

    private record Field(ObjectKey object, List<String> path) {}

    private record Mend(long value, WriteResult write) {}

    private static final class Streak {
        long value;
        long at;
        int repeats;
        int changes;
    }

    private final ObjectKey primary;
    private final String manager;
    private final Map<Field, Streak> streaks = new HashMap<>();
    private Set<ObjectKey> lastWritten = Set.of();
    private @Nullable Field suspect;
    private int probes;
    private @Nullable Loop loop;
    private Duration hold = Duration.ZERO;
    private long quietFrom;
    private long wroteAt;
    private int writes;
    // Whether the last pass asked for the next with no delay, which sets no pace.
    private boolean hurried;

    LoopGuard(ObjectKey primary, String manager) {
        this.primary = primary;
        this.manager = manager;
    }

    @Nullable
    Loop loop() {
        return loop;
    }

    /** Returns whether nothing has been rewritten for long enough to forget it all. */
    boolean isOver(long now) {
        return now - quietFrom > LONGEST_GAP;
    }

    /** Returns whether someone's change to the primary touches anything but the fields that we keep writing. */
    boolean isEdit(StoredObject before, StoredObject after) {
        List<List<String>> paths = FieldPaths.between(before, after);
        return paths.isEmpty()
                || paths.stream()
                        .anyMatch(path -> isContent(path) && !streaks.containsKey(new Field(after.key(), path)));
    }

    static boolean isContent(List<String> path) {
        return !path.get(0).equals("metadata") && !path.get(0).equals("status");
    }

    /** Returns when a change may cause a pass. */
    long notBefore(Change change, long now) {
        if (loop == null) {
            return now;
        }
        ObjectKey object = change.latest().key();
        boolean inLoop = streaks.entrySet().stream().anyMatch(each -> {
            Field field = each.getKey();
            return field.object().equals(object)
                    && Math.max(each.getValue().repeats, each.getValue().changes) >= STREAK
                    && (change.after() != null || field.path().equals(EXISTENCE))
                    && !(object.equals(primary) && field.path().get(0).equals("status"));
        });
        // Any other change will rewrite the field too, so it waits a second for each write.
        return wroteAt + (inLoop ? hold.toNanos() : Math.min(hold.toNanos(), FIRST_HOLD.toNanos() * writes));
    }

    /** Takes in a pass, and returns the plan for the next. */
    RequeuePolicy.Plan after(
            List<WriteResult> results, List<Trigger> causes, RequeuePolicy.Plan plan, long now, Instant wall) {
        boolean unpaced = hurried
                || causes.stream()
                        .anyMatch(cause -> cause.key() != null
                                || cause.type() == Cause.Type.PROBE
                                || cause.type() == Cause.Type.CONFLICT);
        boolean paced = (plan.reason() == RequeueReason.TIMER || plan.reason() == RequeueReason.RETRY)
                && !plan.delay().isZero();
        if (unpaced) {
            judge(mends(results), causes, paced ? STAND_INS : PROBES, now, wall);
        }
        hurried = plan.reason() == RequeueReason.TIMER && !paced;
        if (loop != null) {
            return hurried ? plan.heldFor(hold) : plan;
        }
        // A probe would run a step before its time.
        return plan.orSooner(RequeueReason.PROBE, suspect != null && unpaced && !paced ? Duration.ZERO : null);
    }

    private void judge(Map<Field, Mend> mends, List<Trigger> causes, int proof, long now, Instant wall) {
        streaks.values().removeIf(streak -> loop == null && now - streak.at > LONGEST_GAP);
        // A probe proves something only if nothing woke it but what we wrote ourselves.
        boolean undisturbed = causes.stream()
                .allMatch(cause -> cause.type() == Cause.Type.PROBE
                        || (cause.key() == null ? hurried : lastWritten.contains(cause.key())));
        lastWritten = mends.keySet().stream().map(Field::object).collect(Collectors.toSet());
        quietFrom = mends.isEmpty() || loop != null ? quietFrom : now;
        if (loop == null && suspect != null) {
            if (!undisturbed || !mends.containsKey(suspect)) {
                streaks.values().forEach(streak -> streak.changes = 0);
                suspect = null;
            } else if (++probes >= proof) {
                loop = unstable(suspect, wall);
            }
        }
        mends.forEach((field, mend) -> count(field, mend, now, wall));
        followFight(mends);
        if (loop != null && mends.containsKey(suspect)) {
            hold = hold.isZero() ? FIRST_HOLD : Collections.min(List.of(hold.multipliedBy(2), LONGEST_HOLD));
            wroteAt = now;
            writes = lastWritten.size();
            quietFrom = now + hold.toNanos();
        }
    }

    private void count(Field field, Mend mend, long now, Instant wall) {
        if (streaks.size() >= MOST_FIELDS && !streaks.containsKey(field)) {
            streaks.values().removeIf(streak -> streak.repeats <= 1 && streak.changes <= 1 && streak.at < now);
            if (streaks.size() >= MOST_FIELDS) {
                return;
            }
        }
        Streak streak = streaks.computeIfAbsent(field, unused -> new Streak());
        boolean same = streak.repeats > 0 && streak.value == mend.value();
        streak.repeats = same ? streak.repeats + 1 : 1;
        streak.changes = same ? 1 : streak.changes + 1;
        streak.value = mend.value();
        streak.at = now;
        if (loop == null && streak.repeats >= STREAK) {
            suspect = field;
            loop = fight(field, mend, wall);
        } else if (suspect == null && streak.changes >= STREAK) {
            suspect = field;
            probes = 0;
        }
    }

    /** The rival may be another by now, and so may the field. */
    private void followFight(Map<Field, Mend> mends) {
        if (loop == null || loop.type() != Loop.Type.FIGHT) {
            return;
        }
        if (!mends.containsKey(suspect)) {
            suspect = mends.keySet().stream()
                    .filter(field -> streaks.get(field) != null && streaks.get(field).repeats > 1)
                    .findFirst()
                    .orElse(suspect);
        }
        Mend mend = mends.get(suspect);
        loop = mend == null ? loop : fight(requireNonNull(suspect), mend, loop.since());
    }

    private Loop fight(Field field, Mend mend, Instant since) {
        String path = render(field);
        StoredObject before = mend.write().before();
        StoredObject after = mend.write().after();
        boolean whole = field.path().equals(EXISTENCE);
        String found = before == null
                ? null
                : whole
                        ? Trigger.creatorOf(before)
                        : after == null ? null : ManagedFields.whoLost(before, after, field.path(), manager);
        String rival = manager.equals(found) ? null : found;
        String what = (whole ? " keeps undoing the creation or deletion of " : " keeps reverting " + path + " of ")
                + field.object() + ". ";
        String message = rival == null
                ? "An unknown writer" + what + "It leaves no trace on the object, so look in the audit log. "
                : "The field manager \"" + rival + "\"" + what;
        return new Loop(
                Loop.Type.FIGHT,
                field.object().toString(),
                path,
                rival,
                since,
                message + "Stop that writer, or leave the field unset in the reconciler.");
    }

    private static Loop unstable(Field field, Instant wall) {
        String message = "The reconciler gives " + render(field) + " of " + field.object()
                + " a new value on every pass. Derive it from the inputs, or generate it with once.";
        return new Loop(Loop.Type.UNSTABLE, field.object().toString(), render(field), null, wall, message);
    }

    private static String render(Field field) {
        return FieldPaths.render(List.of(field.path())).get(0);
    }

    private static Map<Field, Mend> mends(List<WriteResult> results) {
        Map<Field, Mend> mends = new LinkedHashMap<>();
        for (WriteResult write : results) {
            if (!write.isChange()) {
                continue;
            }
            ObjectKey object = write.key();
            StoredObject after = write.after();
            if (write.before() == null || after == null || write.verb() == Verb.DELETE) {
                // After a deletion in the same pass, it was we who replaced the object, and its content is what counts.
                Field field = new Field(object, EXISTENCE);
                long value = write.before() != null || after == null
                        ? 0
                        : mends.containsKey(field) ? after.contentDigest() : 1;
                mends.put(field, new Mend(value, write));
                continue;
            }
            for (List<String> path : write.paths()) {
                // These two change whenever anything else does, so they are never the cause of a loop.
                if (!path.equals(List.of("status", "conditions"))
                        && !path.equals(List.of("status", "observedGeneration"))) {
                    mends.put(new Field(object, path), new Mend(after.digestAt(path), write));
                }
            }
        }
        return mends;
    }
}
