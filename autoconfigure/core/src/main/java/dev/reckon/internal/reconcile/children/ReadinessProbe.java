package dev.reckon.internal.reconcile.children;

import dev.reckon.CustomResource;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.schema.Crd;
import io.kubernetes.client.openapi.models.V1StorageClass;

/** Applies the built-in tests of readiness, and looks up what those have to know besides the child itself. */
record ReadinessProbe(Discovery discovery, TrackedReads reads) {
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
        Crd crd = type.getAnnotation(Crd.class);
        return CustomResource.class.isAssignableFrom(type)
                && (crd == null || !crd.external() || crd.conditions())
                && discovery.hasStatus(state.kind());
    }

    private boolean bindsLate(String storageClass) {
        discovery.declare(KindId.info(V1StorageClass.class));
        try {
            StoredObject found = reads.byName(KindId.of(V1StorageClass.class), new Ref("", storageClass));
            return found != null
                    && Trees.text(found.tree(), "volumeBindingMode").equals("WaitForFirstConsumer");
        } catch (ApiFailure failure) {
            // The trouble of another cluster must not end the pass.
            if (!reads.feeds().isRemote()) {
                throw failure;
            }
            return false;
        }
    }
}
