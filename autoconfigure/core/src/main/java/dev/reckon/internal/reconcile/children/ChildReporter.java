package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.removal.Survivors;
import dev.reckon.internal.reconcile.roll.RollRules;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ChildState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says where the children stand: for the primary's condition, and for people. */
public final class ChildReporter {
    // A report lists this many children that are not declared, such as the Pods of a pool.
    private static final int MOST_UNDECLARED = 100;
    private static final int MOST_NAMED = 3;

    private final Site site;
    private final Redactor redactor;
    private @Nullable ObjectKey blocking;

    ChildReporter(Site site, Redactor redactor) {
        this.site = site;
        this.redactor = redactor;
    }

    /** Returns what keeps the primary from being ready, or null. */
    @Nullable
    NotReadyReason notReadyReason(Collection<DeclaredChild<?>> declared) {
        DeclaredChild<?> worst = null;
        Duration retryAfter = null;
        for (DeclaredChild<?> child : declared) {
            retryAfter =
                    retryAfter == null || Duration.ZERO.equals(child.retryAfter()) ? child.retryAfter() : retryAfter;
            if (!child.isSettled() && (worst == null || urgency(child) > urgency(worst))) {
                worst = child;
            }
        }
        if (worst == null) {
            return null;
        }
        blocking = worst.key;
        if (!worst.isFailed()) {

            return new NotReadyReason(false, "ChildNotReady", "Waiting for " + describe(worst), null);
        }
        // The first failure may only follow from another, as a binding's does from its role's.
        List<DeclaredChild<?>> failed =
                declared.stream().filter(DeclaredChild::isFailed).toList();
        String more = failed.size() > MOST_NAMED ? "\nAnd " + (failed.size() - MOST_NAMED) + " more." : "";
        // Each has its share of the room.
        int room = (Texts.MESSAGE_LIMIT - 64) / Math.min(MOST_NAMED, failed.size());
        String message = failed.stream()
                .limit(MOST_NAMED)
                .map(child -> redactor.message(describe(child), room))
                .collect(Collectors.joining("\n", "", more));
        String reason =
                worst.is(Why::isNameClash) ? "ChildNameTaken" : worst.isRefused() ? "ChildRefused" : "ChildFailed";
        return new NotReadyReason(true, reason, message, retryAfter);
    }

    /** Returns the message of a primary that waits for a child to go, if it does. */
    @Nullable
    public String awaiting(@Nullable StoredObject lingering) {
        if (lingering == null) {
            return null;
        }
        blocking = blocking == null ? lingering.key() : blocking;
        return "Waiting for " + lingering.key().in(site.name()) + ": "
                + ChildStatus.terminating(lingering).why() + ".";
    }

    /** @param reasons why each undeclared child is still there, as far as the pass has decided that */
    ChildReport.All report(
            Collection<DeclaredChild<?>> declared,
            List<StoredObject> undeclared,
            Map<ObjectKey, Reason> reasons,
            boolean deleting,
            boolean complete) {
        List<ChildReport> reports = new ArrayList<>();
        for (DeclaredChild<?> child : declared) {
            ChildStatus status = child.lastStatus();
            if (child.is(Why.RESTART_QUEUED::equals) && status.why().isEmpty()) {
                status = new ChildStatus(status.status(), Why.RESTART_QUEUED.clause());
            }
            reports.add(report(
                    child.kind,
                    child.ref,
                    child.state(),
                    status,
                    child.declaration.needs().stream()
                            .map(need -> need.key.in(need.cluster()))
                            .toList(),
                    child.placement(),
                    status.status() == ChildState.HELD || (child.isHeld() && !child.wasBuilt())));
        }
        undeclared.stream()
                .sorted(Comparator.comparing((StoredObject child) -> !reasons.containsKey(child.key()))
                        .thenComparing(StoredObject::ref))
                .limit(MOST_UNDECLARED)
                .forEach(child -> {
                    Placement placement = Placement.storedOn(child);
                    reports.add(report(
                            child.kind(),
                            child.ref(),
                            child,
                            status(child, placement, reasons.get(child.key()), deleting),
                            null,
                            placement,
                            false));
                });
        return new ChildReport.All(reports, complete, Math.max(0, undeclared.size() - MOST_UNDECLARED));
    }

    /**
     * A disruption budget that is in the way comes before a mere wait, since it may need someone's attention. A member
     * that waits for its turn comes after what it waits for.
     */
    private static int urgency(DeclaredChild<?> child) {
        if (child.is(Why.AWAITS_TURN::equals)) {
            return child.waitsFor(RollRules.Wait.NOT_ITS_TURN) ? -2 : -1;
        }
        return child.isFailed() ? 2 : child.is(Why.EVICTION_REFUSED::equals) ? 1 : 0;
    }

    private static String describe(DeclaredChild<?> child) {
        return child + ": " + child.status().why() + ".";
    }

    private static ChildStatus status(
            StoredObject undeclared, Placement placement, @Nullable Reason reason, boolean deleting) {
        if (undeclared.isDeleting()) {
            return ChildStatus.terminating(undeclared);
        } else if (deleting && reason != null && Survivors.isLasting(reason)) {
            return new ChildStatus(ChildState.LEFT_OVER, "it outlives its primary, because " + reason);
        } else if (deleting && !placement.retain()) {
            return ChildStatus.waiting(
                    reason != null && reason.is(Removal.Wait.ITS_TURN)
                            ? "it is deleted once the children after it are gone"
                            : "it is yet to be deleted");
        } else if (!placement.wasDeclared()) {
            return new ChildStatus(ChildState.CREATED, "");
        }
        return new ChildStatus(
                ChildState.LEFT_OVER,
                "it is no longer declared" + (reason == null ? "" : ", and is kept because " + reason));
    }

    private ChildReport report(
            KindId kind,
            Ref ref,
            @Nullable StoredObject state,
            ChildStatus status,
            @Nullable List<ObjectKey> after,
            Placement placement,
            boolean held) {
        return new ChildReport(
                kind,
                state == null ? ref : state.ref(),
                state == null ? null : state.version(),
                status.status(),
                redactor.message(status.why()),
                after,
                placement.order(),
                ObjectKey.of(kind, ref).equals(blocking),
                held,
                site.name(),
                site.reads().childFeed(kind));
    }
}
