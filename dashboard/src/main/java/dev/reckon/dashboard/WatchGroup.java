package dev.reckon.dashboard;

import dev.reckon.internal.model.Versions;
import dev.reckon.internal.view.InformerView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The watches of one resource that differ only in their namespace or name. Public methods are for templates. */
record WatchGroup(String resource, String selector, List<InformerView> watches) {
    private static final String BY_NAME = "metadata.name=";
    private static final int MOST_PROBLEMS = 3;

    static List<WatchGroup> of(List<InformerView> watches) {
        Map<List<String>, List<InformerView>> groups = new LinkedHashMap<>();
        watches.forEach(watch -> groups.computeIfAbsent(
                        List.of(watch.resource(), watch.selector().startsWith(BY_NAME) ? BY_NAME : watch.selector()),
                        unused -> new ArrayList<>())
                .add(watch));
        return groups.entrySet().stream()
                .map(group -> new WatchGroup(
                        group.getKey().get(0),
                        group.getValue().size() == 1
                                ? group.getValue().get(0).selector()
                                : group.getKey().get(1).replace(BY_NAME, ""),
                        group.getValue()))
                .toList();
    }

    public String scope() {
        InformerView first = watches.get(0);
        if (watches.size() == 1) {
            return first.namespace().isEmpty() ? "All namespaces" : first.namespace();
        }
        return String.format(
                Locale.ROOT, "%,d %s", watches.size(), first.selector().startsWith(BY_NAME) ? "names" : "namespaces");
    }

    public long failing() {
        return watches.stream().filter(watch -> watch.problem() != null).count();
    }

    public boolean absent() {
        return watches.stream().allMatch(InformerView::absent);
    }

    public boolean synced() {
        return watches.stream().allMatch(InformerView::synced);
    }

    public List<String> problems() {
        return allProblems().limit(MOST_PROBLEMS).toList();
    }

    public long moreProblems() {
        return allProblems().skip(MOST_PROBLEMS).count();
    }

    public long size() {
        return watches.stream().mapToLong(InformerView::size).sum();
    }

    /** Returns the newest that any has delivered. */
    public @Nullable String version() {
        return watches.stream()
                .map(InformerView::resourceVersion)
                .filter(Objects::nonNull)
                .max(Versions::compare)
                .orElse(null);
    }

    /** Returns that of the watch which has been silent longest. */
    public @Nullable Instant lastContact() {
        return watches.stream()
                .map(InformerView::lastContact)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Stream<String> allProblems() {
        return watches.stream()
                .map(InformerView::problem)
                .filter(Objects::nonNull)
                .distinct();
    }
}
