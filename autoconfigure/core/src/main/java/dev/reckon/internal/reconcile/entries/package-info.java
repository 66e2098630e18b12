/** A primary's entries in the status of other objects. */
@NullMarked
package dev.reckon.internal.reconcile.entries;

import org.jspecify.annotations.NullMarked;
