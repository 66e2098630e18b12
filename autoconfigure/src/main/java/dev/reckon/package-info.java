/** Reckon's API. Implement {@link dev.reckon.Reconciler} on a bean marked {@link dev.reckon.Operator}; the other interfaces are implemented by Reckon alone, and may gain methods. */
@NullMarked
package dev.reckon;

import org.jspecify.annotations.NullMarked;
