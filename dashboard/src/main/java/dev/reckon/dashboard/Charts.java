package dev.reckon.dashboard;

import dev.reckon.internal.history.ReconcilerView;
import dev.reckon.internal.history.ReconcilerView.Activity;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;

/** The geometry of the overview's small charts, which are SVG and need no script. Public methods are for templates. */
final class Charts {
    // The template's view box is STEPS wide and HEIGHT high.
    private static final int STEPS = 60;
    private static final int HEIGHT = 20;
    // Keeps a single event from filling the chart.
    private static final int LEAST_PEAK = 4;

    public int total(ReconcilerView reconciler) {
        return reconciler.resources().entrySet().stream()
                .mapToInt(entry -> counts(entry.getKey()) ? entry.getValue() : 0)
                .sum();
    }

    /** Divides a bar 100 wide among the states, the most troubled first. */
    public List<Share> shares(ReconcilerView reconciler) {
        List<Share> shares = new ArrayList<>();
        int total = total(reconciler);
        double from = 0;
        for (State state : State.values()) {
            int count = reconciler.resources().getOrDefault(state, 0);
            if (count > 0) {
                double width = counts(state) ? 100.0 * count / total : 0;
                shares.add(new Share(state, count, from, width));
                from += width;
            }
        }
        return shares;
    }

    public List<Series> series(ReconcilerView reconciler) {
        return List.of(
                bars("passes", reconciler.reconciles(), reconciler, Activity::reconciles),
                bars("conflicts", reconciler.conflicts(), reconciler, Activity::conflicts),
                bars("requeues", reconciler.requeues(), reconciler, Activity::requeues));
    }

    private static boolean counts(State state) {
        return state != State.DELETED && state != State.IGNORED;
    }

    private static Series bars(String name, long total, ReconcilerView reconciler, ToIntFunction<Activity> value) {
        int[] counts = reconciler.activity().stream().mapToInt(value).toArray();
        double peak = Math.max(LEAST_PEAK, Arrays.stream(counts).max().orElse(0));
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                double height = Math.max(1, HEIGHT * counts[i] / peak);
                path.append(String.format(
                        Locale.ROOT, "M%d %dv-%.1fh.75V%dz", STEPS - counts.length + i, HEIGHT, height, HEIGHT));
            }
        }
        return new Series(name, total, Arrays.stream(counts).asLongStream().sum(), path.toString());
    }

    record Share(State state, int count, double from, double width) {}

    /** A bar chart of the {@code recent} events, out of {@code total} since start-up. */
    record Series(String name, long total, long recent, String path) {}
}
