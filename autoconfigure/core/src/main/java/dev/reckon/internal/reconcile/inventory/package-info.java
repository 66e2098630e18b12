/**
 * What a primary's record says of its children, since that could not be found out again once they are gone or out of
 * sight.
 *
 * <p>A watch from a recent version replays what has happened since, which tells whether a Job was ever created.
 */
@NullMarked
package dev.reckon.internal.reconcile.inventory;

import org.jspecify.annotations.NullMarked;
