package dev.reckon.internal.history;

import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.Standing;
import dev.reckon.internal.observe.Tally;
import dev.reckon.internal.support.Clocks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The history of all reconcilers, and the bound on it. */
public final class History implements Standing.Keeper {
    final Clocks clocks;
    final HistoryProperties limits;
    private final Map<Tally, ReconcilerHistory> reconcilers = new ConcurrentHashMap<>();
    // One slot for each pass that is kept, oldest first.
    private final Deque<ResourceHistory> history = new ArrayDeque<>();

    History(Clocks clocks, HistoryProperties limits) {
        this.clocks = clocks;
        this.limits = limits;
    }

    @Override
    public Standing open(Tally tally, StoredObject primary) {
        return of(tally).open(primary);
    }

    /** Drops the resources that were deleted long enough ago. */
    @Override
    public void tick() {
        reconcilers.values().forEach(ReconcilerHistory::expire);
    }

    ReconcilerHistory of(Tally reconciler) {
        return reconcilers.computeIfAbsent(reconciler, tally -> new ReconcilerHistory(this, tally));
    }

    void passKept(ResourceHistory entry) {
        ResourceHistory oldest;
        synchronized (history) {
            history.add(entry);
            oldest = history.size() > limits.total() ? history.poll() : null;
        }
        if (oldest != null) {
            oldest.dropOldestPass();
        }
    }
}
