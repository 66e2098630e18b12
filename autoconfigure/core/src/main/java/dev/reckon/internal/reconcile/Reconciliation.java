package dev.reckon.internal.reconcile;

import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.spec.Settings;
import java.util.function.Consumer;

/** One reconciler, and what all its passes share. */
public record Reconciliation(
        TypedReconciler<?> reconciler,
        KubeCluster cluster,
        Settings settings,
        ReconcilerFeeds feeds,
        RecordKeys keys,
        RestartPlaces places,
        EventRecorder events,
        Effects effects,
        Family.Factory families) {
    /** Returns the executor of one pass. */
    public PassExecutor pass(PassInput input, PassGuard guard, Consumer<WriteResult> onWrite) {
        return new PassExecutor(this, input, guard, onWrite);
    }
}
