/** The children of a primary: ownership, order, no-ops, pruning and teardown. */
@NullMarked
package dev.reckon.internal.reconcile.children;

import org.jspecify.annotations.NullMarked;
