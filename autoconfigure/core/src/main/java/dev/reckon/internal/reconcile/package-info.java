/** One pass: it calls the reconciler, and writes the result. */
@NullMarked
package dev.reckon.internal.reconcile;

import org.jspecify.annotations.NullMarked;
