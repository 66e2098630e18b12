package dev.reckon.sample.webapp;

import dev.reckon.Kind;
import dev.reckon.Untyped;

/** The Prometheus Operator's kind, which a cluster may lack. */
@Kind(group = "monitoring.coreos.com", version = "v1")
final class ServiceMonitor extends Untyped {}
