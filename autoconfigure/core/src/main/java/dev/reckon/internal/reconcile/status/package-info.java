/** The writes of a pass to its primary: the resource, its status and its finalizer. */
@NullMarked
package dev.reckon.internal.reconcile.status;

import org.jspecify.annotations.NullMarked;
