package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.reconcile.children.ChildSet;
import dev.reckon.internal.reconcile.children.PassScope;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes how a pass ended into its primary, with those of the reconciler's changes that count. */
final class PassEnding {
    private static final Logger LOG = LoggerFactory.getLogger(PassEnding.class);

    private final OperatorSpec spec;
    private final PassScope scope;
    private final ChildSet children;
    private final DefaultPass pass;
    private final PassUsage usage;
    private final IdleRule idle;
    // The copy that the reconciler has been given, until it returns.
    private @Nullable Draft<?> handedOut;
    private Draft.Patches kept = Draft.Patches.none();
    private Draft.Patches despiteFailure = Draft.Patches.none();

    PassEnding(PassScope scope, ChildSet children, DefaultPass pass, PassUsage usage, IdleRule idle) {
        this.spec = scope.reads().feeds().spec();
        this.scope = scope;
        this.children = children;
        this.pass = pass;
        this.usage = usage;
        this.idle = idle;
    }

    Draft<?> handOut(Draft<?> draft) {
        handedOut = draft;
        return draft;
    }

    /** Returns the changes of a reconciler that has returned. */
    Draft.Patches keep(Draft<?> draft) {
        kept = draft.patches();
        scope.redactor().note(spec.primaryKind(), kept.resource());
        return kept;
    }

    /**
     * Fails the pass with what a call on it threw, although the reconciler caught that. Its changes are still written.
     */
    void rethrowCaught(@Nullable Throwable caught) throws Throwable {
        if (caught != null) {
            despiteFailure = kept;
            children.keepAll("a call on the pass threw, so the reconciler may not have got as far as declaring it");
            throw caught;
        }
    }

    /** Sets what {@code observe} made of the status after a failure, unless the reconciler's own changes count. */
    void observed(JsonObject status) {
        despiteFailure = hasChangesDespiteFailure() ? despiteFailure : new Draft.Patches(new JsonObject(), status);
    }

    boolean hasChangesDespiteFailure() {
        return !despiteFailure.equals(Draft.Patches.none());
    }

    /** Returns the fields that the reconciler has changed, and that a failure keeps from being written. */
    List<String> dropped() {
        try {
            List<String> fields = new ArrayList<>(
                    handedOut == null ? List.of() : handedOut.patches().fields());
            fields.removeAll(despiteFailure.fields());
            return fields;
        } catch (RuntimeException unfit) {
            return List.of();
        }
    }

    /** Returns the verdict as it was written. */
    Verdict finish(Draft.Patches patches, Verdict raw) {
        Verdict verdict = raw.cleaned(scope.redactor());
        boolean idling = idle.isHolding() && !usage.isUsed();
        if (idling || verdict.state() == State.PAUSED) {
            scope.primary().keepGeneration(true);
        }
        Map<String, WantedCondition> conditions = new LinkedHashMap<>();
        if (spec.keepsCondition()) {
            // A pass that did nothing says nothing about readiness.
            if (verdict.state() != State.PAUSED && !(idling && verdict.state() == State.WAITING)) {
                conditions.put(
                        spec.condition(),
                        new WantedCondition(
                                spec.condition(), verdict.state() == State.READY, verdict.reason(), verdict.message()));
            }
            Stream.of(idle.condition(usage.isUsed()), Pause.condition(spec, verdict))
                    .forEach(each -> conditions.put(each.type(), each));
        }
        conditions.putAll(pass.conditions);
        scope.primary().finish(patches, conditions.values());
        return verdict;
    }

    /** As {@link #finish} for a pass that did not get to its end. It never throws. */
    Verdict report(Verdict verdict) {
        try {
            return finish(despiteFailure, verdict);
        } catch (RuntimeException e) {
            if (hasChangesDespiteFailure()) {
                despiteFailure = Draft.Patches.none();
                return report(verdict);
            }
            LOG.debug(
                    "Cannot report in the status that the pass ended with: {}",
                    verdict.message(),
                    scope.redactor().clean(e));
            // This verdict has no retry, so the status would stay unwritten. Retry as for the failed write.
            return verdict.retry() == Verdict.Retry.NONE && !(e instanceof UnfitObjectException)
                    ? Verdict.of(e, scope.redactor(), false).cleaned(scope.redactor())
                    : verdict;
        }
    }
}
