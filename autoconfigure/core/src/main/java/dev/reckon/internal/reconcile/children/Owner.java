package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.reconcile.outside.Holds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.reconcile.restarts.RestartTurn;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;

/** What a pass can do to its primary. */
public record Owner(
        PrimaryWriter writer, PrimaryRecord record, Finalizer finalizer, Holds holds, RestartTurn restarts) {
    public static Owner of(
            KubeCluster cluster,
            ObjectWriter objects,
            TrackedReads reads,
            PrimaryWriter writer,
            PrimaryRecord record,
            RestartPlaces places) {
        OperatorSpec spec = reads.feeds().spec();
        Finalizer finalizer = new Finalizer(writer, record, spec, reads.feeds().shard());
        return new Owner(
                writer,
                record,
                finalizer,
                new Holds(cluster, objects, spec, record, finalizer),
                new RestartTurn(places, writer, record, reads));
    }
}
