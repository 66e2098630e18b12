package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildMarks;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.DesiredState;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a child's apply unless it would change nothing, and deals with the server's refusal. */
final class ChildWriter {
    private static final Logger LOG = LoggerFactory.getLogger(ChildWriter.class);
    private static final Set<String> INSTALLERS = Set.of(
            "kubectl", "kubectl-client-side-apply", "kubectl-create", "kubectl-replace", "helm", "before-first-apply");
    // Taking these over would drop the data, and the labels, that the declaration lacks.
    private static final Set<String> NEVER_TAKEN = Set.of("metadata", "status", "data", "binaryData");

    private final OperatorSpec spec;
    private final Discovery discovery;
    private final ObjectWriter writer;
    private final Ownership ownership;
    private final ChildMarks marks;
    private final ApplyMemo memo;
    private final ChildRemover remover;
    // The newest state of the child that is being applied, which the patches before the apply move on.
    private @Nullable StoredObject current;

    ChildWriter(
            OperatorSpec spec,
            Discovery discovery,
            ObjectWriter writer,
            Ownership ownership,
            ChildMarks marks,
            ApplyMemo memo,
            ChildRemover remover) {
        this.spec = spec;
        this.discovery = discovery;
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
            refusal = RefusalText.of(failure, body, state);
            if (failure.code() == 403 || (failure.code() == 404 && failure.is(ApiFailure.Meaning.OTHER))) {
                // A quota, a policy or a missing namespace may pass at any time, and is no reason to stop the others.
                return refuse(child, state, refusal, Duration.ZERO);
            } else if (!failure.is(ApiFailure.Meaning.INVALID)) {
                throw failure;
            } else if (state != null
                    && !applied
                    && child.has(ChildOption.RECREATE)
                    && writer.couldCreate(child.kind, child.ref, withoutOwnPorts(body, state))) {
                return recreate(child, requireNonNull(current), failure);
            }
            memo.refused(child.key, desired.against(state), refusal);
            return refuse(child, state, refusal, ApplyMemo.REFUSAL_STANDS);
        }
    }

    private StoredObject send(DeclaredChild<?> child, @Nullable StoredObject state, JsonObject body) {
        current = state;
        if (state == null) {
            return writer.apply(child.kind, child.ref, null, body);
        }
        String manager = ownership.manager();
        boolean shared = state.appliedBy(manager) == null;
        if (shared && !Placement.holdsData(child.kind)) {
            Set<String> previous = new HashSet<>(spec.adoptsFieldsOf());
            previous.addAll(child.has(ChildOption.ADOPT) && !ownership.isOurs(state) ? INSTALLERS : Set.of());
            current = patched(state, FieldSets.takenOver(state, previous, manager, NEVER_TAKEN));
        } else if (!shared
                && Trees.at(body, "spec", "replicas") == null
                && discovery.resource(child.kind).scales()) {
            // An apply that drops the field would scale to the default, before an autoscaler has had its say.
            current = patched(state, FieldSets.released(state, manager, "replicas"));
        }
        StoredObject base = requireNonNull(current);
        StoredObject applied;
        try {
            applied = writer.apply(child.kind, child.ref, base, body);
        } catch (ApiFailure refusal) {
            Obstacles obstacles =
                    refusal.is(ApiFailure.Meaning.INVALID) ? new Obstacles(writer, base, body, manager) : null;
            JsonObject patch = obstacles == null ? null : obstacles.findPatch(refusal);
            if (obstacles == null || patch == null) {
                throw refusal;
            }
            current = writer.patch(base, patch, false);
            LOG.info(
                    "Removed {} from {}, because the API server refuses the declaration beside that.",
                    obstacles.removedPaths(),
                    base);
            applied = writer.apply(child.kind, child.ref, current, body);
            shared = true;
        }
        // Whoever restored, made or patched the object has these fields too, so they would stay once they are dropped.
        return shared ? patched(applied, FieldSets.soleOwnership(applied, manager)) : applied;
    }

    private StoredObject patched(StoredObject state, JsonObject patch) {
        return patch.isEmpty() ? state : writer.patch(state, patch, false);
    }

    /** A Service's address and node ports would count as taken in a dry run, by the very object that is to go. */
    private static JsonObject withoutOwnPorts(JsonObject body, StoredObject state) {
        if (!state.kind().is("", "Service")) {
            return body;
        }
        JsonObject copy = body.deepCopy();
        JsonObject spec = Trees.object(copy, "spec");
        JsonObject stored = state.tree("spec");
        Set<String> taken = Trees.array(stored, "ports").asList().stream()
                .map(port -> Trees.text(port, "nodePort"))
                .collect(Collectors.toSet());
        Trees.array(spec, "ports")
                .forEach(port -> Trees.object(port)
                        .entrySet()
                        .removeIf(member ->
                                member.getKey().equals("nodePort") && taken.contains(Trees.text(member.getValue()))));
        spec.entrySet()
                .removeIf(member ->
                        Set.of("clusterIP", "clusterIPs", "healthCheckNodePort").contains(member.getKey())
                                && member.getValue().equals(stored.get(member.getKey()))
                                && !member.getValue().toString().contains("None"));
        return copy;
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
        memo.applied(state.key(), child.desired().against(state));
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
