/** The feeds of one reconciler, and the reads of a pass, which are tracked. */
@NullMarked
package dev.reckon.internal.reconcile.reads;

import org.jspecify.annotations.NullMarked;
