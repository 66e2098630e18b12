package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the resources of one reconciler by state. */
public final class Tally {
    final OperatorSpec spec;
    final Metrics metrics;
    // Whether another replica may be the one that runs the passes.
    final boolean elects;
    private final Map<State, AtomicInteger> counts = new EnumMap<>(State.class);

    public Tally(OperatorSpec spec, Metrics metrics, boolean elects) {
        this.spec = spec;
        this.metrics = metrics;
        this.elects = elects;
        for (State state : State.values()) {
            counts.put(state, new AtomicInteger());
        }
    }

    public OperatorSpec spec() {
        return spec;
    }

    public int count(State state) {
        return requireNonNull(counts.get(state)).get();
    }

    void add(State state, int change) {
        requireNonNull(counts.get(state)).addAndGet(change);
    }
}
