/**
 * What a pass does outside the cluster: its effects, its claims on things there, and the objects that it holds for its
 * clean-up.
 *
 * <p>A pass only puts a hold's finalizer on, after its note, and {@code HoldKeeper} takes it off. {@code UsedCalls}
 * finds holds and claims in the class files, for the RBAC and for the search at a start, so that a reconciler without
 * them pays nothing.
 */
@NullMarked
package dev.reckon.internal.reconcile.outside;

import org.jspecify.annotations.NullMarked;
