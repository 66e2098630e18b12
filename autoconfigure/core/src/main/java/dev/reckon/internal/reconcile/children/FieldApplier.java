package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.Inventory;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The executor's server-side apply. One apply can take several requests, because fields that others hold have to be
 * taken over, handed back or cleared out of its way.
 */
final class FieldApplier {
    private static final Logger LOG = LoggerFactory.getLogger(FieldApplier.class);
    private static final Set<String> INSTALLERS = Set.of(
            "kubectl", "kubectl-client-side-apply", "kubectl-create", "kubectl-replace", "helm", "before-first-apply");
    // Taking these over would drop the data, and the labels, that the declaration lacks.
    private static final Set<String> NEVER_TAKEN = Set.of("metadata", "status", "data", "binaryData");

    /**
     * What came of an apply.
     *
     * @param state the newest that is known; null if the child does not exist
     */
    record Result(@Nullable StoredObject state, Found.@Nullable Refusal refusal) {}

    private final TrackedReads reads;
    private final Discovery discovery;
    private final ObjectWriter writer;
    private final Ownership ownership;
    private final ChildMarks marks;
    private final ApplyMemo memo;
    private final Inventory inventory;

    FieldApplier(Site site, ChildMarks marks, ApplyMemo memo, Inventory inventory) {
        this.reads = site.reads();
        this.discovery = site.cluster().discovery();
        this.writer = site.writer();
        this.ownership = site.ownership();
        this.marks = marks;
        this.memo = memo;
        this.inventory = inventory;
    }

    /** Applies a declaration, unless the server has just refused this very request. */
    Result apply(DeclaredChild<?> child, DesiredState desired, Found found) {
        StoredObject state = found.holder();
        Reason known = memo.refusal(child.key, desired.against(state));
        if (known != null) {
            return new Result(state, new Found.Refusal(known, null, ApplyMemo.REFUSAL_STANDS));
        }
        ApiFailure absence = state == null ? absenceOf(child.kind) : null;
        if (absence != null) {
            // The kind's watch tells when it comes.
            return new Result(null, new Found.Refusal(Why.REFUSED.of(absence.explanation()), null, null));
        }
        JsonObject body = body(child, desired, found);
        try {
            if (state == null) {
                inventory.replicas().restore(child.key, body);
                return applied(
                        desired,
                        inventory
                                .jobs()
                                .start(
                                        child,
                                        desired,
                                        () -> writer.tryCreate(child.kind, child.ref, body) == null,
                                        () -> writer.apply(child.kind, child.ref, null, body)));
            }
            boolean shared = state.appliedBy(ownership.manager()) == null;
            state = patched(state, takeOver(child, state));
            state = patched(state, shared ? new JsonObject() : releaseReplicas(child, state, body));
            try {
                state = writer.apply(child.kind, child.ref, state, body);
            } catch (ApiFailure refusal) {
                state = clearObstacles(state, body, refusal);
                state = writer.apply(child.kind, child.ref, state, body);
                shared = true;
            }
            state = patched(state, takeOver(child, state));
            // Whoever restored, made or patched the object has these fields too, so they would stay once they are
            // dropped.
            return applied(
                    desired,
                    shared && !desired.isGrown()
                            ? patched(state, FieldSets.soleOwnership(state, ownership.manager()))
                            : state);
        } catch (ApiFailure failure) {
            return new Result(state, refusal(failure, body, state));
        }
    }

    /** Reports an apply that was not needed. */
    void skip(DesiredState desired, StoredObject state) {
        writer.skip(WriteResult.Verb.APPLY, state);
        applied(desired, state);
    }

    /** Takes in that a refusal is final, so that an invalid request is not sent again for a while. */
    void refused(ObjectKey child, DesiredState desired, Found found, Reason reason) {
        Found.Refusal refusal = found.learnt().refusal();
        if (refusal != null && ApplyMemo.REFUSAL_STANDS.equals(refusal.retryAfter())) {
            memo.refused(child, desired.against(found.holder()), reason);
        }
    }

    /** Asks by a dry run whether the server would accept the declaration as a new object. */
    boolean couldCreate(DeclaredChild<?> child, DesiredState desired, Found found) {
        return writer.tryCreate(
                        child.kind,
                        child.ref,
                        withoutOwnPorts(body(child, desired, found), requireNonNull(found.holder())))
                == null;
    }

    /** Asks by a dry run whether the server would refuse a child whatever is in it. */
    Found.@Nullable Refusal refusalOfName(DeclaredChild<?> child) {
        ApiFailure refusal = absenceOf(child.kind);
        if (refusal != null) {
            return new Found.Refusal(Why.REFUSED.of(refusal.explanation()), null, null);
        }
        try {
            refusal = writer.tryCreate(child.kind, child.ref, Edits.body(child.kind, child.ref, new V1ConfigMap()));
        } catch (ApiFailure failure) {
            return refusal(failure, new JsonObject(), null);
        }
        boolean invalid = refusal != null
                && refusal.causes().stream().anyMatch(cause -> cause.field().equals("metadata.name"));
        return refusal != null
                        && (invalid
                                || refusal.is(ApiFailure.Meaning.DENIED)
                                || refusal.isNamespaceTerminating()
                                || refusal.explanation().contains("exceeded quota"))
                ? new Found.Refusal(
                        Why.REFUSED.of("the API server refuses it: " + refusal.explanation()),
                        null,
                        invalid ? null : Duration.ZERO)
                : null;
    }

    /** Asks by a dry run whether bringing a child to its declaration would end running Pods. */
    boolean wouldRestart(DeclaredChild<?> child, DesiredState desired, Found found) {
        StoredObject state = requireNonNull(found.holder());
        StoredObject result = writer.tryApply(state, body(child, desired, found));
        return result == null
                ? child.declaration.options().contains(ChildOption.RECREATE)
                : Workloads.restarts(state, result);
    }

    private JsonObject body(DeclaredChild<?> child, DesiredState desired, Found found) {
        return marks.completed(desired.body(), child.ref, desired.placement(), found.needs(), found.holder());
    }

    private @Nullable ApiFailure absenceOf(KindId kind) {
        try {
            reads.requireServed(kind);
            return null;
        } catch (ApiFailure failure) {
            if (!failure.is(ApiFailure.Meaning.UNSERVED)) {
                throw failure;
            }
            return failure;
        }
    }

    private Result applied(DesiredState desired, StoredObject state) {
        memo.applied(state.key(), desired.against(state));
        return new Result(state, null);
    }

    /** Returns a failure as a fact, or throws it if it says nothing about this child. */
    private static Found.Refusal refusal(ApiFailure failure, JsonObject body, @Nullable StoredObject state) {
        Reason reason = (failure.isNamespaceMissing() ? Why.NO_NAMESPACE : Why.REFUSED)
                .of(RefusalText.of(failure, body, state));
        if (failure.code() == 403 || (failure.code() == 404 && failure.is(ApiFailure.Meaning.OTHER))) {
            // A quota, a policy or a missing namespace may pass at any time, and is no reason to stop the others.
            return new Found.Refusal(reason, null, Duration.ZERO);
        } else if (!failure.is(ApiFailure.Meaning.INVALID)) {
            throw failure;
        }
        return new Found.Refusal(
                reason,
                state == null
                        ? null
                        : new Found.InvalidUpdate(
                                failure.explanation(), Workloads.canKeepPods(state, Trees.object(body, "spec"))),
                ApplyMemo.REFUSAL_STANDS);
    }

    /** Returns the patch of {@code managedFields} that takes the fields of earlier writers; empty if they have none. */
    JsonObject takeOver(DeclaredChild<?> child, StoredObject state) {
        Set<String> previous = new HashSet<>(reads.feeds().spec().adoptsFieldsOf());
        if (state.appliedBy(ownership.manager()) == null
                && child.declaration.options().contains(ChildOption.ADOPT)
                && !ownership.isOurs(state)) {
            previous.addAll(INSTALLERS);
        }
        return previous.isEmpty() || Stake.holdsData(child.kind)
                ? new JsonObject()
                : FieldSets.takenOver(state, previous, ownership.manager(), NEVER_TAKEN);
    }

    /** An apply that drops the field would scale to the default, before an autoscaler has had its say. */
    private JsonObject releaseReplicas(DeclaredChild<?> child, StoredObject state, JsonObject body) {
        return Trees.at(body, "spec", "replicas") == null
                        && discovery.resource(child.kind).scales()
                ? FieldSets.released(state, ownership.manager(), "replicas")
                : new JsonObject();
    }

    /** Removes what makes the server refuse a declaration, or throws the refusal again if no removal helps. */
    private StoredObject clearObstacles(StoredObject state, JsonObject body, ApiFailure refusal) {
        Obstacles obstacles =
                refusal.is(ApiFailure.Meaning.INVALID) ? new Obstacles(writer, state, body, ownership.manager()) : null;
        JsonObject patch = obstacles == null ? null : obstacles.findPatch(refusal);
        if (obstacles == null || patch == null) {
            throw refusal;
        }
        StoredObject cleared = writer.patch(state, patch, false);
        LOG.info(
                "Removed {} from {}, because the API server refuses the declaration beside that.",
                obstacles.removedPaths(),
                state);
        return cleared;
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
}
