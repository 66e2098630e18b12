/**
 * Reckon's API. A tour, in the order in which an operator is written:
 *
 * <ol>
 *   <li>Describe the resource as a {@link dev.reckon.CustomResource} with a {@link dev.reckon.Kind}. Official models
 *       need nothing, and {@link dev.reckon.Untyped} holds kinds that have no class. The annotations in
 *       {@link dev.reckon.schema} shape the generated CRD.
 *   <li>Implement {@link dev.reckon.Reconciler}, and declare the kinds that it uses in {@link dev.reckon.Operator}.
 *   <li>Each call gets a copy of the resource to change, and a {@link dev.reckon.Pass}. What the pass reads is watched,
 *       and every read shows earlier writes.
 *   <li>Declare {@link dev.reckon.Children}. Each {@link dev.reckon.Child} is created in order, mended, pruned, and
 *       deleted with its owner.
 *   <li>Let exceptions leave the pass: they are reported and retried, except for a
 *       {@link dev.reckon.TerminalException}. Implement {@link dev.reckon.CleanUp} to undo what is outside the cluster.
 *   <li>Outside a pass, inject {@link dev.reckon.Cluster} to read and write, and {@link dev.reckon.ReconcilerRegistry}
 *       to ask for a pass.
 * </ol>
 */
@NullMarked
package dev.reckon;

import org.jspecify.annotations.NullMarked;
