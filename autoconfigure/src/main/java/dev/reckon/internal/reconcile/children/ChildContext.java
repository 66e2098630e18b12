package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.Ref;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.decide.ChildMarks;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.DesiredState;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.PodTemplates;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1StorageClass;
import java.util.function.Consumer;

/** Builds and judges the declared children of one pass. */
record ChildContext(
        Discovery discovery,
        TrackedReads reads,
        ChildMarks marks,
        Redactor redactor,
        LentParts lent,
        Consumer<RuntimeException> onThrow) {
    DesiredState build(DeclaredChild<?> child) {
        KubernetesObject built =
                requireNonNull(child.declaration.builder().get(), () -> "The supplier of " + child + " returned null.");
        lent.lendTo(built);
        JsonObject body = Edits.body(child.kind, child.ref, built);
        if (discovery.resource(child.kind).hasStatus()) {
            body.remove("status");
        }
        if (child.kind.is("rbac.authorization.k8s.io", "ClusterRole") && Trees.at(body, "aggregationRule") != null) {
            // Its controller writes the rules.
            body.remove("rules");
        }
        if (!child.declaration.restartDigest().isEmpty()) {
            Trees.ensure(PodTemplates.in(body), "metadata", "annotations")
                    .addProperty(Marks.RESTART_ON, child.declaration.restartDigest());
        }
        redactor.note(child.kind, body);
        String declared = child.kind.equals(KindId.JOB) ? Long.toHexString(Digest.of(body)) : "";
        marks.mark(body, child.ref, child.placement);
        return new DesiredState(child.kind, body, declared);
    }

    /** Applies the built-in test of readiness. */
    ChildStatus judge(StoredObject state, Class<?> type) {
        return Readiness.of(state, promisesReady(state, type), this::bindsLate);
    }

    /** As {@link #judge}, unless that would take a read. */
    ChildStatus judgeOffline(StoredObject state, Class<?> type) {
        try {
            boolean promisesReady = promisesReady(state, type);
            ChildStatus status = Readiness.of(state, promisesReady, storageClass -> false);
            return status.equals(Readiness.of(state, promisesReady, storageClass -> true))
                    ? status
                    : ChildStatus.NOT_LOOKED_AT;
        } catch (UnfitObjectException e) {
            return ChildStatus.NOT_LOOKED_AT;
        }
    }

    private boolean promisesReady(StoredObject state, Class<?> type) {
        return CustomResource.class.isAssignableFrom(type) && discovery.hasStatus(state.kind());
    }

    private boolean bindsLate(String storageClass) {
        discovery.declare(KindId.info(V1StorageClass.class));
        StoredObject found = reads.byName(KindId.of(V1StorageClass.class), new Ref("", storageClass));
        return found != null && Trees.text(found.tree(), "volumeBindingMode").equals("WaitForFirstConsumer");
    }
}
