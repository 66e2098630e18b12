package dev.reckon.internal.reconcile;

import dev.reckon.Reconciler;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.observe.EventSink;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.spec.OperatorSpec;

/** One reconciler with everything that its passes use. */
public record Binding(
        OperatorSpec spec, Reconciler<?> reconciler, KubeCluster cluster, ReconcilerFeeds sources, EventSink events) {}
