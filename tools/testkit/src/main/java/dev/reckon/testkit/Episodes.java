package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Arranges edits, and what people do to a cluster, into short series of steps that each end with the example as it was.
 */
final class Episodes {
    private static final int MOST_CHILDREN = 3;

    private Episodes() {}

    /**
     * Returns the episodes in the order of a seed.
     *
     * @param version an edit that gives the example's Pods another image, if there is one
     * @param elsewhere whether the operator would see a copy in another namespace
     */
    static List<List<Step>> of(
            List<Edit> edits,
            @Nullable Edit version,
            Snapshot original,
            Set<String> leftOut,
            boolean elsewhere,
            long seed) {
        Random random = new Random(seed);
        List<List<Step>> episodes = new ArrayList<>();
        edits.forEach(edit -> episodes.add(List.of(Step.of(Step.Sort.EDIT, edit.patch()), back(edit))));
        Edit first = edits.get(0);
        Edit last = edits.get(edits.size() - 1);
        episodes.add(List.of(Step.of(Step.Sort.RESTART), Step.of(Step.Sort.RESTART, first.patch()), back(first)));
        episodes.add(List.of(Step.of(Step.Sort.PAUSE, last.patch()), back(last)));
        episodes.add(edits.stream()
                .filter(first::isApartFrom)
                .findFirst()
                .map(other -> List.of(
                        Step.of(Step.Sort.RUSH, first.patch(), other.patch()),
                        Step.of(Step.Sort.RUSH, first.undo(), other.undo())))
                .orElse(List.of(Step.of(Step.Sort.RUSH, first.patch(), first.undo()))));
        Stream.of(Step.Sort.REPLACE, Step.Sort.COPY, Step.Sort.RESTORE)
                .forEach(sort -> episodes.add(List.of(Step.of(sort))));
        if (elsewhere) {
            episodes.add(List.of(Step.of(Step.Sort.COPY_ELSEWHERE)));
        }
        if (version != null) {
            episodes.add(List.of(Step.of(Step.Sort.BAD_VERSION, version.patch()), back(version)));
        }
        List<String> children = new ArrayList<>(original.made());
        // Nobody could bring back data, a generated value or a Job that has run.
        children.removeIf(child -> Snapshot.holdsData(original.get(child))
                || child.startsWith("Job ")
                || Snapshot.mark(original.get(child), "prune").equals("false")
                || !Snapshot.mark(original.get(child), "always-prune").isEmpty()
                || Snapshot.mark(original.get(child), "self").isEmpty());
        Collections.shuffle(children, random);
        children.stream().limit(MOST_CHILDREN).forEach(child -> {
            episodes.add(List.of(new Step(Step.Sort.DELETE_CHILD, List.of(), child)));
            if (Snapshot.isDeclared(original.get(child))
                    && Subject.tampering(original.get(child)).exists()) {
                episodes.add(List.of(new Step(Step.Sort.EDIT_CHILD, List.of(), child)));
            }
        });
        episodes.removeIf(episode -> leftOut.contains(episode.get(0).sort().id()));
        Collections.shuffle(episodes, random);
        return episodes;
    }

    private static Step back(Edit edit) {
        return Step.of(Step.Sort.EDIT, edit.undo());
    }
}
