/** Declared children: their marks, order, readiness, pruning and teardown. */
@NullMarked
package dev.reckon.internal.children;

import org.jspecify.annotations.NullMarked;
