package dev.reckon.internal.pass;

import dev.reckon.Reconciler;
import dev.reckon.internal.events.EventSink;
import dev.reckon.internal.read.Sources;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.write.Access;

/** One reconciler with everything that its passes use. */
public record Binding(OperatorSpec spec, Reconciler<?> reconciler, Access access, Sources sources, EventSink events) {}
