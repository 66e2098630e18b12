/** Reckon's API. Start by implementing {@link dev.reckon.Reconciler} on a bean marked {@link dev.reckon.Operator}. */
@NullMarked
package dev.reckon;

import org.jspecify.annotations.NullMarked;
