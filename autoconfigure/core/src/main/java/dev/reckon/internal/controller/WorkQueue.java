package dev.reckon.internal.controller;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The work of one reconciler. A key is handed out to one taker at a time, with every cause that has gathered for it,
 * and nothing is ever dropped. It has no threads and no clock of its own, and is not thread-safe.
 *
 * @param <K> what is worked on
 * @param <C> a cause
 */
public final class WorkQueue<K, C> {
    /** A key's causes are kept up to this number, and counted beyond it. */
    public static final int MOST_CAUSES = 16;
    // One in so many turns goes to the backlog, so that constant new work cannot starve it.
    private static final int BACKLOG_TURN = 16;

    /** New work goes ahead of the backlog of a start or a resync. */
    public enum Priority {
        NEW,
        BACKLOG
    }

    /**
     * A key to work on, until {@link #done}.
     *
     * @param early the causes that were not due yet, and that this work answers all the same
     * @param more how many further causes there were
     * @param waited nanoseconds since it could first have been taken
     */
    public record Work<K, C>(K key, List<C> causes, List<C> early, int more, long waited) {}

    private final class Item {
        final K key;
        final long number = ++items;
        List<C> causes = new ArrayList<>(1);
        List<C> early = List.of();
        int more;
        Priority priority = Priority.BACKLOG;

        @Nullable
        C timerCause;

        long timerAt;
        long heldUntil;

        boolean running;
        long readySince = -1;
        // Its place among the alarms, which must not change while it is there.
        long alarmAt;

        Item(K key) {
            this.key = key;
        }
    }

    private final Map<K, Item> byKey = new HashMap<>();
    private final FairLine<Item> fresh;
    private final FairLine<Item> backlog;
    private final NavigableSet<Item> alarms =
            new TreeSet<>(Comparator.<Item>comparingLong(item -> item.alarmAt).thenComparingLong(item -> item.number));
    private final Function<C, Object> sortOf;
    private final Function<C, Object> subjectOf;
    private long items;
    private long turns;

    /**
     * Keys of different groups take turns.
     *
     * @param sortOf the first cause of each sort is kept however many there are, since the work may depend on it
     * @param subjectOf a cause that repeats the subject of another makes room for one that does not
     */
    public WorkQueue(Function<K, Object> groupOf, Function<C, Object> sortOf, Function<C, Object> subjectOf) {
        this.subjectOf = subjectOf;
        this.sortOf = sortOf;
        fresh = new FairLine<>(item -> groupOf.apply(item.key));
        backlog = new FairLine<>(item -> groupOf.apply(item.key));
    }

    public void add(K key, C cause, Priority priority, long now) {
        Item item = item(key);
        note(item, cause, priority);
        place(item, now);
    }

    /** Adds a cause at a later time, unless the key is taken before then. Of two such times, the earlier counts. */
    public void addAt(K key, C cause, long time, long now) {
        Item item = item(key);
        if (time <= now) {
            note(item, cause, Priority.NEW);
        } else if (item.timerCause == null || time < item.timerAt) {
            noteEarly(item, item.timerCause);
            item.timerCause = cause;
            item.timerAt = time;
        } else {
            noteEarly(item, cause);
        }
        place(item, now);
    }

    /** Makes the timers with certain causes due now. */
    public void expedite(Predicate<C> causes, long now) {
        for (Item item : List.copyOf(byKey.values())) {
            if (item.timerCause != null && causes.test(item.timerCause)) {
                item.timerAt = now;
                place(item, now);
            }
        }
    }

    /** Keeps a key from being taken before a time, whatever its causes. A time in the past lifts the hold. */
    public void hold(K key, long until, long now) {
        Item item = item(key);
        item.heldUntil = until;
        place(item, now);
    }

    /** Holds a key that has no cause yet, so that those which follow make one piece of work. */
    public void gather(K key, long until, long now) {
        Item item = item(key);
        if (item.causes.isEmpty()) {
            item.heldUntil = Math.max(item.heldUntil, until);
        }
        place(item, now);
    }

    /** Forgets a key's causes, timer and hold. It stays taken if it is. */
    public void clear(K key, long now) {
        Item item = byKey.get(key);
        if (item != null) {
            item.causes.clear();
            item.early = List.of();
            item.more = 0;
            item.timerCause = null;
            item.heldUntil = 0;
            place(item, now);
        }
    }

    public @Nullable Work<K, C> take(long now) {
        ring(now);
        boolean backlogsTurn = !backlog.isEmpty() && (fresh.isEmpty() || ++turns % BACKLOG_TURN == 0);
        FairLine<Item> line = backlogsTurn ? backlog : fresh;
        if (line.isEmpty()) {
            return null;
        }
        Item item = line.take();
        noteEarly(item, item.timerCause);
        Work<K, C> work = new Work<>(item.key, item.causes, item.early, item.more, now - item.readySince);
        item.early = List.of();
        item.causes = new ArrayList<>(0);
        item.more = 0;
        item.timerCause = null;
        item.priority = Priority.BACKLOG;
        item.running = true;
        place(item, now);
        return work;
    }

    public void done(K key, long now) {
        Item item = item(key);
        item.running = false;
        place(item, now);
    }

    /** Returns how many keys could be taken now. */
    public int depth(long now) {
        ring(now);
        return fresh.size() + backlog.size();
    }

    /** Returns when a key that waits for its timer or hold can be taken, or else 0. */
    public long dueAt(K key) {
        Item item = byKey.get(key);
        return item == null
                ? 0
                : Math.max(item.heldUntil, item.causes.isEmpty() && item.timerCause != null ? item.timerAt : 0);
    }

    /** Returns when a timer or a hold next ends, or {@link Long#MAX_VALUE}. */
    public long nextAlarm() {
        return alarms.isEmpty() ? Long.MAX_VALUE : alarms.first().alarmAt;
    }

    private Item item(K key) {
        return byKey.computeIfAbsent(key, Item::new);
    }

    private void note(Item item, C cause, Priority priority) {
        if (!item.causes.contains(cause)) {
            item.more += keep(item.causes, cause) ? 0 : 1;
        }
        if (priority == Priority.NEW) {
            item.priority = priority;
        }
    }

    private void noteEarly(Item item, @Nullable C cause) {
        if (cause != null && !item.early.contains(cause)) {
            item.early = new ArrayList<>(item.early);
            item.more += keep(item.early, cause) ? 0 : 1;
        }
    }

    /** Adds a cause to a list, and returns false if that or another had to be left out. */
    private boolean keep(List<C> causes, C cause) {
        if (causes.size() < MOST_CAUSES || causes.stream().map(sortOf).noneMatch(sortOf.apply(cause)::equals)) {
            return causes.add(cause);
        }
        List<Object> subjects = causes.stream().map(subjectOf).toList();
        for (int at = subjects.contains(subjectOf.apply(cause)) ? 0 : subjects.size() - 1; at > 0; at--) {
            if (subjects.indexOf(subjects.get(at)) < at) {
                causes.remove(at);
                causes.add(cause);
                break;
            }
        }
        return false;
    }

    private void ring(long now) {
        while (nextAlarm() <= now) {
            place(alarms.first(), now);
        }
    }

    /** Puts an item where its fields say that it belongs: in a line, among the alarms, aside, or nowhere. */
    private void place(Item item, long now) {
        alarms.remove(item);
        if (item.timerCause != null && item.timerAt <= now) {
            note(item, item.timerCause, Priority.NEW);
            item.timerCause = null;
        }
        boolean held = item.heldUntil > now;
        if (!item.causes.isEmpty() && !held && !item.running) {
            item.readySince = item.readySince < 0 ? now : item.readySince;
            if (item.priority == Priority.NEW) {
                backlog.remove(item);
                fresh.add(item);
            } else {
                backlog.add(item);
            }
            return;
        }
        fresh.remove(item);
        backlog.remove(item);
        item.readySince = -1;
        if (held || item.timerCause != null) {
            item.alarmAt = held ? item.heldUntil : item.timerAt;
            alarms.add(item);
        } else if (item.causes.isEmpty() && !item.running) {
            byKey.remove(item.key);
        }
    }
}
