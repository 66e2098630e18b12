package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.observe.ChildRecord;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.Memory;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.List;

/**
 * What one pass works with to keep its primary's children.
 *
 * @param resync whether to ask the server about every child, whatever is known
 * @param previous the children as the last pass left them
 */
public record Family(
        OperatorSpec spec,
        KubeCluster cluster,
        ReconcilerFeeds sources,
        TrackedReads reads,
        ObjectWriter writer,
        PrimaryWriter primary,
        Memory memory,
        Redactor redactor,
        boolean resync,
        List<ChildRecord> previous) {}
