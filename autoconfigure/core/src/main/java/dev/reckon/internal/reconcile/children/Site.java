package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.PrimaryRecord;

/** A cluster in which a primary has children, as one pass reads it and writes to it. */
public record Site(
        KubeCluster cluster, ObjectWriter writer, TrackedReads reads, PrimaryRecord notes, Ownership ownership) {}
