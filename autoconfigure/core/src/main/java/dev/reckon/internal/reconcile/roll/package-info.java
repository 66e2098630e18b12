/** The Pods of a stateful service, which are replaced one at a time. */
@NullMarked
package dev.reckon.internal.reconcile.roll;

import org.jspecify.annotations.NullMarked;
