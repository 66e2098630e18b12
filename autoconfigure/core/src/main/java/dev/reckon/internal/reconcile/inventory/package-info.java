/**
 * What a primary's record says of its children, since that could not be found out again once they are gone or out of
 * sight.
 */
@NullMarked
package dev.reckon.internal.reconcile.inventory;

import org.jspecify.annotations.NullMarked;
