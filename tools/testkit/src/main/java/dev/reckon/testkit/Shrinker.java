package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks for the fewest and plainest steps after which the same check fails. */
final class Shrinker {
    private static final int MOST_RUNS = 30;

    private final Function<List<Step>, Optional<Finding>> run;
    private final Set<List<Step>> tried = new HashSet<>();

    /** The function takes some steps and then deletes the resource. */
    Shrinker(Function<List<Step>, Optional<Finding>> run) {
        this.run = run;
    }

    Finding shrink(Finding finding) {
        List<Step> steps = finding.steps.stream()
                .filter(step -> step.sort() != Step.Sort.DELETE)
                .toList();
        tried.add(steps);
        for (List<Step> shorter : candidates(steps)) {
            if (tried.size() < MOST_RUNS && tried.add(shorter)) {
                Finding again = run.apply(shorter)
                        .filter(other -> other.check == finding.check)
                        .orElse(null);
                if (again != null) {
                    return shrink(again);
                }
            }
        }
        return finding;
    }

    /** The cause is mostly in the last steps, so those alone come first. */
    private static List<List<Step>> candidates(List<Step> steps) {
        List<List<Step>> candidates = new ArrayList<>();
        for (int last = 0; last < Math.min(4, steps.size()); last++) {
            candidates.add(steps.subList(steps.size() - last, steps.size()));
        }
        for (int size = steps.size() / 2; size > 0; size /= 2) {
            for (int from = 0; from < steps.size(); from += size) {
                candidates.add(replaced(steps, from, Math.min(steps.size(), from + size), List.of()));
            }
        }
        for (int i = 0; i < steps.size(); i++) {
            for (Step plainer : steps.get(i).plainer()) {
                candidates.add(replaced(steps, i, i + 1, List.of(plainer)));
            }
        }
        return candidates;
    }

    private static List<Step> replaced(List<Step> steps, int from, int to, List<Step> others) {
        return Stream.of(steps.subList(0, from), others, steps.subList(to, steps.size()))
                .flatMap(List::stream)
                .toList();
    }
}
