package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.reconcile.outside.Holds;
import dev.reckon.internal.reconcile.outside.Outside;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.restarts.RestartTurn;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * What the parts of one pass share.
 *
 * @param reconcilers all of the application's
 * @param onThrow hears what the methods of a child throw at the reconciler
 */
public record PassScope(
        KubeCluster cluster,
        Collection<OperatorSpec> reconcilers,
        Outside outside,
        Holds holds,
        Announcer announcer,
        PassGuard guard,
        TrackedReads reads,
        ObjectWriter writer,
        PrimaryWriter primary,
        PrimaryRecord record,
        Finalizer finalizer,
        RestartTurn restarts,
        Redactor redactor,
        LentParts lent,
        Consumer<RuntimeException> onThrow) {}
