/**
 * Other clusters: the connections to them, and the children that a primary has there.
 *
 * <p>A {@code Site} is one cluster as a pass uses it, and each has a {@code ChildSet} of its own, which {@code Fleet}
 * keeps in step. A {@code Connection} belongs to one kubeconfig, and is probed only after a request has failed or
 * stalled. Children of a cluster that cannot be reached are declared in one that answers nothing, so the reconciler's
 * code is the same in every state. The locks here are held for memory only.
 */
@NullMarked
package dev.reckon.internal.remote;

import org.jspecify.annotations.NullMarked;
