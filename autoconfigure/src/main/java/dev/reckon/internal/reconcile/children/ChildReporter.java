package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ChildView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says where the children stand: for the primary's condition, and for people. */
final class ChildReporter {
    // A report lists this many children that are not declared, such as the Pods of a pool.
    private static final int MOST_UNDECLARED = 100;
    private static final int MOST_NAMED = 3;

    private final Redactor redactor;
    private final Map<ObjectKey, String> kept = new HashMap<>();
    private @Nullable ObjectKey blocking;

    ChildReporter(Redactor redactor) {
        this.redactor = redactor;
    }

    /** Notes why undeclared children are kept. */
    void kept(Map<ObjectKey, String> reasons) {
        kept.putAll(reasons);
    }

    /** Returns what keeps the primary from being ready, or null. */
    @Nullable
    NotReadyReason notReadyReason(Collection<DeclaredChild<?>> declared) {
        DeclaredChild<?> worst = null;
        Duration retryAfter = null;
        for (DeclaredChild<?> child : declared) {
            retryAfter =
                    retryAfter == null || Duration.ZERO.equals(child.retryAfter()) ? child.retryAfter() : retryAfter;
            if (!child.isSettled() && (worst == null || (child.isFailed() && !worst.isFailed()))) {
                worst = child;
            }
        }
        if (worst == null) {
            return null;
        }
        blocking = worst.key;
        // The first failure may only follow from another, as a binding's does from its role's.
        String message = !worst.isFailed()
                ? "Waiting for " + describe(worst)
                : declared.stream()
                        .filter(DeclaredChild::isFailed)
                        .limit(MOST_NAMED)
                        .map(ChildReporter::describe)
                        .collect(Collectors.joining(" "));
        return new NotReadyReason(
                worst.isFailed(),
                worst.kind.name(),
                worst.isFailed() ? worst.reason() : "ChildNotReady",
                message,
                retryAfter);
    }

    /** Returns the message of a primary that waits for a child to go, if it does. */
    @Nullable
    String awaiting(@Nullable StoredObject lingering) {
        if (lingering == null) {
            return null;
        }
        blocking = blocking == null ? lingering.key() : blocking;
        return "Waiting for " + lingering + ": "
                + ChildStatus.terminating(lingering).why() + ".";
    }

    ChildReport.All report(
            Collection<DeclaredChild<?>> declared, List<StoredObject> undeclared, boolean deleting, boolean complete) {
        List<ChildReport> reports = new ArrayList<>();
        for (DeclaredChild<?> child : declared) {
            List<ObjectKey> after =
                    child.declaration.needs().stream().map(need -> need.key).toList();
            reports.add(report(
                    child.kind,
                    child.ref,
                    child.state(),
                    child.lastStatus(),
                    after,
                    child.placement,
                    child.lastStatus().status() == ChildView.Status.HELD || (child.isHeld() && !child.isBuildable())));
        }
        undeclared.stream()
                .sorted(Comparator.comparing((StoredObject child) -> !kept.containsKey(child.key()))
                        .thenComparing(StoredObject::ref))
                .limit(MOST_UNDECLARED)
                .forEach(child -> {
                    Placement placement = Placement.storedOn(child);
                    reports.add(report(
                            child.kind(),
                            child.ref(),
                            child,
                            status(child, placement, deleting),
                            null,
                            placement,
                            false));
                });
        return new ChildReport.All(reports, complete, Math.max(0, undeclared.size() - MOST_UNDECLARED));
    }

    private static String describe(DeclaredChild<?> child) {
        return child.key + ": " + child.status().why() + ".";
    }

    private ChildStatus status(StoredObject undeclared, Placement placement, boolean deleting) {
        if (undeclared.isDeleting()) {
            return ChildStatus.terminating(undeclared);
        } else if (deleting && !placement.retain()) {
            return ChildStatus.waiting("it is deleted once the children after it are gone");
        } else if (placement.prune() == null) {
            return new ChildStatus(ChildView.Status.CREATED, "");
        }
        String why = placement.prune()
                ? kept.getOrDefault(undeclared.key(), "the children after it are not gone yet")
                : "it may hold data";
        return new ChildStatus(ChildView.Status.LEFT_OVER, "it is no longer declared, and is kept because " + why);
    }

    private ChildReport report(
            KindId kind,
            Ref ref,
            @Nullable StoredObject state,
            ChildStatus status,
            @Nullable List<ObjectKey> after,
            Placement placement,
            boolean held) {
        String message = Texts.shorten(redactor.clean(status.why()));
        return new ChildReport(
                kind,
                state == null ? ref : state.ref(),
                state == null ? null : state.version(),
                status.status(),
                message,
                after,
                placement.order(),
                ObjectKey.of(kind, ref).equals(blocking),
                held);
    }
}
