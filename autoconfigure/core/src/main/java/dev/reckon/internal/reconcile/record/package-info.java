/**
 * What a reconciler has to know of a primary for good: its record, the key that signs it, and the notes in it.
 *
 * <p>The key of a call to the outside is derived from the primary's UID, and stored before that call.
 * {@code PrimaryRecord} writes the status first and the annotations second, so the copy that wins is never the older
 * one. A call is a lambda, so a clean-up that has to repeat it finds it by running the reconciler over a
 * {@code PretendWriter}.
 *
 * <p>{@code RecordKeys} holds its lock during a request, so that no slow reply brings back an old key. If the operator
 * may not watch the key's Secret, it reads it before each signature and at each resync.
 */
@NullMarked
package dev.reckon.internal.reconcile.record;

import org.jspecify.annotations.NullMarked;
