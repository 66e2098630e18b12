package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sends a child's apply unless it would change nothing, and deals with the server's refusal. */
final class ChildWriter {
    private final ObjectWriter writer;
    private final Ownership ownership;
    private final ChildMarks marks;
    private final ApplyMemo memo;
    private final ChildRemover remover;

    ChildWriter(ObjectWriter writer, Ownership ownership, ChildMarks marks, ApplyMemo memo, ChildRemover remover) {
        this.writer = writer;
        this.ownership = ownership;
        this.marks = marks;
        this.memo = memo;
        this.remover = remover;
    }

    /** Returns whether a state has the declared fields. */
    boolean isApplied(DeclaredChild<?> child, StoredObject state) {
        return memo.isApplied(child.key, child.desired().against(state))
                || child.desired().isMetBy(state, ownership.manager());
    }

    /** Settles the child, or returns false if it has deleted it to create it anew. */
    boolean apply(DeclaredChild<?> child, @Nullable StoredObject state, Needs needs) {
        DesiredState desired = child.desired();
        boolean applied = state != null && isApplied(child, state);
        if (state != null && applied && !memo.isResync() && !marks.areOutdated(state, child.placement, needs)) {
            writer.skip(Verb.APPLY, state);
            settle(child, state);
            return true;
        }
        String refusal = memo.refusal(child.key, desired.against(state));
        if (refusal != null) {
            return refuse(child, state, refusal, ApplyMemo.REFUSAL_STANDS);
        }
        JsonObject body = state != null && applied && !ChildMarks.isFormatTwo(state)
                ? desired.body
                : marks.completed(desired.body, child.ref, child.placement, needs, state);
        try {
            settle(child, send(child, state, body));
            return true;
        } catch (ApiFailure failure) {
            refusal = "the API server refuses it: " + failure.explanation();
            if (failure.code() == 403 || (failure.code() == 404 && failure.is(ApiFailure.Meaning.OTHER))) {
                // A quota, a policy or a missing namespace may pass at any time, and is no reason to stop the others.
                return refuse(child, state, refusal, Duration.ZERO);
            } else if (!failure.is(ApiFailure.Meaning.INVALID)) {
                throw failure;
            } else if (state != null
                    && !applied
                    && child.has(ChildOption.RECREATE)
                    && writer.couldCreate(child.kind, child.ref, body)) {
                return recreate(child, state, failure);
            }
            memo.refused(child.key, desired.against(state), refusal);
            return refuse(child, state, refusal, ApplyMemo.REFUSAL_STANDS);
        }
    }

    private StoredObject send(DeclaredChild<?> child, @Nullable StoredObject state, JsonObject body) {
        StoredObject applied = writer.apply(child.kind, child.ref, state, body);
        if (state == null || state.appliedBy(ownership.manager()) != null) {
            return applied;
        }
        // Whoever restored or made the object has these fields too, so they would stay once they are dropped.
        JsonObject patch = FieldSets.soleOwnership(applied, ownership.manager());
        return patch.isEmpty() ? applied : writer.patch(applied, patch, false);
    }

    private boolean recreate(DeclaredChild<?> child, StoredObject state, ApiFailure refusal) {
        DeclaredChild<?> unready = child.firstUnreadyNeed();
        if (unready != null) {
            // It could be deleted, but not created.
            child.hold();
            child.settle(state, ChildStatus.held("its replacement", unready));
            return true;
        }
        remover.makeWay(state, "it has RECREATE, and the API server refuses its update: " + refusal.explanation());
        return false;
    }

    private void settle(DeclaredChild<?> child, StoredObject state) {
        memo.applied(child.key, child.desired().against(state));
        child.settle(state, null);
    }

    private boolean refuse(DeclaredChild<?> child, @Nullable StoredObject state, String cause, Duration retryAfter) {
        child.fail(
                "ChildRefused",
                state != null && ownership.isOurs(state) ? state : null,
                ChildStatus.failed(cause),
                retryAfter);
        return true;
    }
}
