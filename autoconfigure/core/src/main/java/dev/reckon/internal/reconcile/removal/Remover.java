package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Announcer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends the deletions and evictions that the gate has allowed, and announces them together, since a primary may raise
 * only so many Events.
 */
public final class Remover {
    // What the server says of a budget whose controller could count its Pods.
    private static final Pattern SHORT_OF_PODS =
            Pattern.compile("needs ([1-9]\\d{0,8}) healthy pods and has (\\d{1,9})");

    private final ObjectWriter writer;
    private final Announcer announcer;
    private final boolean scales;
    private final Map<StoredObject, Reason> sent = new LinkedHashMap<>();

    /** @param scales whether the primary has a scale subresource */
    public Remover(ObjectWriter writer, Announcer announcer, boolean scales) {
        this.scales = scales;
        this.writer = writer;
        this.announcer = announcer;
    }

    /** Returns why the object is still there, or null if it is gone. */
    @Nullable
    public Reason send(Decision.Remove removal) {
        StoredObject object = removal.permit().object();
        try {
            // Locked on the version, since a stale copy may hide that the child was orphaned, retained or handed on.
            StoredObject going = writer.delete(removal.permit(), true);
            sent.put(object, removal.reason());
            return going == null ? null : Removal.Wait.GOING.of();
        } catch (ApiFailure failure) {
            String budget = failure.disruptionBudget();
            if (budget != null) {
                return Why.EVICTION_REFUSED.of(
                        scales || failure.code() != 429 || isShortOfPods(budget)
                                ? budget
                                : budget.replaceFirst("\\.?$", ". ")
                                        + "A budget with maxUnavailable or a percentage never allows an eviction here, because "
                                        + announcer.primary().kind().name()
                                        + " has no scale subresource. Give it a number as minAvailable, or give the kind @Scale");
            } else if (removal.permit().means() == Means.EVICT && failure.is(ApiFailure.Meaning.DENIED)) {
                return Why.EVICTION_REFUSED.of("the operator may not evict Pods. Grant it \"create\" on pods/eviction");
            } else if (failure.is(ApiFailure.Meaning.UNKNOWN)) {
                // The deletion may have landed although it got no answer. Announce it now, because no later pass would
                // know of it.
                sent.put(object, removal.reason());
            }
            throw failure;
        }
    }

    public void announce() {
        if (!sent.isEmpty()) {
            announcer.deleted(
                    List.copyOf(sent.keySet()), sent.values().iterator().next());
        }
        sent.forEach((object, reason) -> {
            Existing set = object.kind().is("apps", "StatefulSet")
                            && !reason.is(Gate.Motive.RECREATED)
                            && !reason.is(Gate.Motive.LEFT_BEHIND)
                    ? new Existing(object)
                    : null;
            if (set != null && set.leavesClaims()) {
                announcer.leftClaims(set);
            }
        });
    }

    private static boolean isShortOfPods(String budget) {
        Matcher counts = SHORT_OF_PODS.matcher(budget);
        return counts.find() && Long.parseLong(counts.group(2)) <= Long.parseLong(counts.group(1));
    }
}
