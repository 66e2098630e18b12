/** Which children go when a pass leaves them out or their primary is deleted, and their deletion. */
@NullMarked
package dev.reckon.internal.reconcile.removal;

import org.jspecify.annotations.NullMarked;
