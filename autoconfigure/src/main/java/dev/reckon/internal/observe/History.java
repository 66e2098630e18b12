package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;

/** The history of all reconcilers, and the bound on it. */
public final class History {
    final Clocks clocks;
    final Metrics metrics;
    final Settings.History limits;
    // Whether another replica may be the one that runs the passes.
    final boolean elects;
    private final Map<String, ReconcilerHistory> reconcilers = new LinkedHashMap<>();
    // One slot for each pass that is kept, oldest first.
    private final Deque<ResourceHistory> history = new ArrayDeque<>();

    public History(Clocks clocks, Settings settings, Metrics metrics) {
        this.metrics = metrics;
        this.clocks = clocks;
        this.limits = settings.history();
        this.elects = settings.election() != null;
        for (OperatorSpec spec : settings.reconcilers().keySet()) {
            reconcilers.put(spec.name(), new ReconcilerHistory(this, spec));
        }
    }

    public ReconcilerHistory of(String reconciler) {
        return requireNonNull(reconcilers.get(reconciler));
    }

    /** Drops the resources that were deleted long enough ago. */
    public void expire() {
        reconcilers.values().forEach(ReconcilerHistory::expire);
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
