package dev.reckon.internal.observe;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.children.ChildReport;
import dev.reckon.internal.view.ChildView;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A child as the passes have left it.
 *
 * @param after what it needed when it was last declared
 * @param lastWritten the version that the last write to it produced
 */
record ChildHistory(
        ChildReport report, List<ObjectKey> after, @Nullable String lastWritten) {
    /** Returns the children after a pass. One that ended early leaves the rest as they were. */
    static List<ChildHistory> merge(List<ChildHistory> previous, PassOutcome pass) {
        Map<ObjectKey, String> written = new HashMap<>();
        for (WriteResult write : pass.results()) {
            if (write.isChange() && write.after() != null) {
                written.put(write.key(), write.after().version());
            }
        }
        Map<ObjectKey, ChildHistory> known = new LinkedHashMap<>();
        previous.forEach(child -> known.put(child.report.key(), child));
        Map<ObjectKey, ChildHistory> merged =
                new LinkedHashMap<>(pass.children().complete() ? Map.of() : known);
        for (ChildReport report : pass.children().children()) {
            ChildHistory before = known.get(report.key());
            List<ObjectKey> after = report.after() != null ? report.after() : before == null ? List.of() : before.after;
            merged.put(
                    report.key(),
                    new ChildHistory(
                            report,
                            after,
                            written.getOrDefault(report.key(), before == null ? null : before.lastWritten)));
        }
        return List.copyOf(merged.values());
    }

    /** The function finds the version that the watch has delivered of a child. */
    static List<ChildView> views(List<ChildHistory> children, BiFunction<KindId, Ref, Optional<String>> observed) {
        // An id is unique among siblings, so it has the API group where two would read the same.
        Map<String, Long> namesakes = children.stream()
                .collect(Collectors.groupingBy(child -> child.report.key().toString(), Collectors.counting()));
        Function<ObjectKey, String> ids =
                key -> namesakes.getOrDefault(key.toString(), 0L) > 1 ? key.qualified() : key.toString();
        return children.stream()
                .map(child -> child.view(
                        observed.apply(child.report.kind(), child.report.ref()).orElse(null), ids))
                .toList();
    }

    private ChildView view(@Nullable String observed, Function<ObjectKey, String> ids) {

        boolean behind =
                lastWritten != null && (observed == null ? report.exists() : Versions.isNewer(lastWritten, observed));
        return new ChildView(
                ids.apply(report.key()),
                report.kind().name(),
                report.ref().namespace(),
                report.ref().name(),
                report.status(),
                report.message(),
                after.stream().map(ids).toList(),
                report.order(),
                report.blocking(),
                observed,
                lastWritten,
                behind);
    }
}
