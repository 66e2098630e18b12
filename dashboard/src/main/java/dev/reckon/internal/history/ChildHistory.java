package dev.reckon.internal.history;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.children.ChildReport;
import dev.reckon.internal.view.ChildState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A child as the passes have left it.
 *
 * @param after what it needed when it was last declared
 * @param lastWritten the version that the last write to it produced
 * @param reached whether the last pass got as far as this child
 */
record ChildHistory(
        ChildReport report, List<ObjectKey> after, @Nullable String lastWritten, boolean reached) {
    // These say how a child is held, which stays true whatever becomes of its readiness.
    private static final Set<ChildState> UNJUDGED =
            Set.of(ChildState.CREATED, ChildState.LEFT_OVER, ChildState.DELETING);

    /** Returns the children after a pass. One that ended early keeps the rest, as not reached. */
    static List<ChildHistory> merge(List<ChildHistory> previous, PassOutcome pass) {
        Map<ObjectKey, String> written = new HashMap<>();
        Set<ObjectKey> deleted = new HashSet<>();
        Set<ObjectKey> undeletable = new HashSet<>();
        for (WriteResult write : pass.results()) {
            if (write.isChange() && write.after() != null) {
                written.put(write.key(), write.after().version());
            } else if (write.isChange()) {
                deleted.add(write.key());
            } else if (write.verb() == WriteResult.Verb.DELETE && write.outcome() == WriteResult.Outcome.FAILED) {
                undeletable.add(write.key());
            }
        }
        Map<ObjectKey, ChildHistory> known = new LinkedHashMap<>();
        previous.forEach(child ->
                known.put(child.report.key(), new ChildHistory(child.report, child.after, child.lastWritten, false)));
        Map<ObjectKey, ChildHistory> merged =
                new LinkedHashMap<>(pass.children().complete() ? Map.of() : known);
        merged.keySet().removeAll(deleted);
        for (ChildReport report : pass.children().children()) {
            ChildHistory before = known.get(report.key());
            List<ObjectKey> after = report.after() != null ? report.after() : before == null ? List.of() : before.after;
            merged.put(
                    report.key(),
                    new ChildHistory(
                            undeletable.contains(report.key())
                                    ? report.failed("the API server refuses to delete it")
                                    : report,
                            after,
                            written.getOrDefault(report.key(), before == null ? null : before.lastWritten),
                            true));
        }
        return List.copyOf(merged.values());
    }

    /** Returns those of the existing children that no pass on this replica has reported. */
    static List<ChildHistory> besides(List<ChildHistory> known, Present present) {
        Set<ObjectKey> keys = known.stream().map(child -> child.report.key()).collect(Collectors.toSet());
        return present.children().stream()
                .filter(child -> !keys.contains(child.key()))
                .sorted(Comparator.comparing(StoredObject::key))
                .map(child -> new ChildHistory(
                        new ChildReport(
                                child.kind(),
                                child.ref(),
                                child.version(),
                                ChildState.NOT_LOOKED_AT,
                                "",
                                null,
                                Placement.storedOn(child).order(),
                                false,
                                false,
                                "",
                                present.feedOf(child.kind())),
                        List.of(),
                        null,
                        false))
                .toList();
    }

    static List<ChildView> views(List<ChildHistory> children, Present present) {
        // An id is unique among siblings, so it has the API group where two would read the same.
        Map<String, Long> namesakes = children.stream()
                .collect(Collectors.groupingBy(child -> child.report.key().toString(), Collectors.counting()));
        Function<ObjectKey, String> ids =
                key -> namesakes.getOrDefault(key.toString(), 0L) > 1 ? key.qualified() : key.toString();
        return children.stream().map(child -> child.view(present, ids)).toList();
    }

    private ChildView view(Present present, Function<ObjectKey, String> ids) {
        StoredObject now = report.current();
        String observed = Optional.ofNullable(report.feed())
                .flatMap(feed -> feed.observed(report.ref()))
                .map(StoredObject::version)
                .orElse(null);
        ChildState status = report.status();
        String message = report.message();
        if (now == null && report.exists()) {
            status = ChildState.MISSING;
            message = "it has gone since a pass last saw it";
        } else if (now != null && report.exists() && now.isDeleting()) {
            status = ChildState.DELETING;
            message = ChildStatus.terminating(now).why();
        } else if (!UNJUDGED.contains(status) && (!reached || (now != null && hasMovedOn(now)))) {
            status = ChildState.NOT_LOOKED_AT;
            message = reached
                    ? "it has changed since the last pass"
                    : report.status() == ChildState.NOT_LOOKED_AT
                                    && report.message().isEmpty()
                            ? "no pass on this replica has got to it"
                            : "the last pass ended before it got to it";
        }
        boolean behind =
                now != null && lastWritten != null && Versions.isNewer(lastWritten, requireNonNullElse(observed, ""));
        return new ChildView(
                ids.apply(report.key()),
                report.kind().name(),
                report.ref().namespace(),
                report.ref().name(),
                status,
                message,
                after.stream().map(ids).toList(),
                report.order(),
                reached && report.blocking(),
                observed,
                lastWritten,
                behind,
                report.cluster().isEmpty() ? present.reconcilerOf(report.kind(), report.ref()) : null,
                report.cluster().isEmpty() ? null : report.cluster());
    }

    private boolean hasMovedOn(StoredObject now) {
        return report.exists()
                && !now.version().equals(report.version())
                && !now.version().equals(lastWritten);
    }
}
