/** What a reconciler has to know of a primary for good: its record, the key that signs it, and the notes in it. */
@NullMarked
package dev.reckon.internal.reconcile.record;

import org.jspecify.annotations.NullMarked;
