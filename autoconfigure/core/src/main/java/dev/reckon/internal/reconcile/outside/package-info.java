/**
 * What a pass does outside the cluster: its effects, its claims on things there, and the objects that it holds for its
 * clean-up.
 */
@NullMarked
package dev.reckon.internal.reconcile.outside;

import org.jspecify.annotations.NullMarked;
