/**
 * The Pods of a stateful service, which are replaced one at a time.
 *
 * <p>A roll creates and mends members at once, and stops one only after the reconciler has returned. A former member is
 * a leftover that its roll holds back, so it and its claim go by the same rules as any other.
 */
@NullMarked
package dev.reckon.internal.reconcile.roll;

import org.jspecify.annotations.NullMarked;
