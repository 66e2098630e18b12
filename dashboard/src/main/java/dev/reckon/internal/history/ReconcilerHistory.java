package dev.reckon.internal.history;

import dev.reckon.Ref;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.Tally;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One reconciler's part of the history. */
public final class ReconcilerHistory {
    private static final int MOST_DELETED = 1000;

    private record Deleted(ResourceHistory entry, long at) {}

    final History all;
    final OperatorSpec spec;
    final String reconciler;
    final String kind;
    final ActivityLog activity;
    final Tally tally;
    private final Map<Ref, ResourceHistory> entries = new ConcurrentHashMap<>();
    private final Deque<Deleted> deleted = new ArrayDeque<>();

    ReconcilerHistory(History all, Tally tally) {
        this.tally = tally;
        this.spec = tally.spec();
        this.all = all;
        this.reconciler = spec.name();
        this.kind = spec.primaryKind().name();
        this.activity = new ActivityLog(all.clocks);
    }

    /** Returns the entry of an object that exists. One that reuses a name starts afresh. */
    public synchronized ResourceHistory open(StoredObject primary) {
        ResourceHistory entry = entries.get(primary.ref());
        if (entry == null || entry.isClosed() || !entry.uid.equals(primary.uid())) {
            if (entry != null) {
                entry.discard();
            }
            entry = new ResourceHistory(this, primary);
            entries.put(primary.ref(), entry);
        }
        return entry;
    }

    /** Marks an entry's resource as deleted; it will expire. */
    synchronized void close(ResourceHistory entry) {
        entry.close();
        deleted.add(new Deleted(entry, all.clocks.nanos()));
        expire();
    }

    synchronized void expire() {
        long horizon = all.clocks.nanos() - all.limits.keepDeleted().toNanos();
        while (!deleted.isEmpty()
                && (deleted.size() > MOST_DELETED || deleted.element().at() < horizon)) {
            ResourceHistory entry = deleted.remove().entry();
            entries.remove(entry.ref, entry);
            entry.discard();
        }
    }

    public Collection<ResourceHistory> entries() {
        return Collections.unmodifiableCollection(entries.values());
    }

    public @Nullable ResourceHistory find(Ref ref) {
        return entries.get(ref);
    }

    public ReconcilerView view(int queueDepth, int busyWorkers, int workers, boolean loaded) {
        Map<State, Integer> counts = new EnumMap<>(State.class);
        for (State state : State.values()) {
            counts.put(state, tally.count(state));
        }
        return new ReconcilerView(
                reconciler,
                kind,
                counts,
                queueDepth,
                busyWorkers,
                workers,
                activity.total(ActivityLog.Count.RECONCILES),
                activity.total(ActivityLog.Count.CONFLICTS),
                activity.total(ActivityLog.Count.REQUEUES),
                activity.recent(),
                loaded);
    }
}
