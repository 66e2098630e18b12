/**
 * Tests operators against a real, local Kubernetes API server: {@link dev.reckon.testkit.ControlPlane} runs it,
 * {@link dev.reckon.testkit.Kube} plays the user, {@link dev.reckon.testkit.FaultProxy} plays the network and
 * {@link dev.reckon.testkit.WorkloadSimulator} stands in for the nodes.
 */
@NullMarked
package dev.reckon.testkit;

import org.jspecify.annotations.NullMarked;
