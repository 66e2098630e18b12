/** The declared children of a primary: their marks, their order, and the applies that bring them about. */
@NullMarked
package dev.reckon.internal.reconcile.children;

import org.jspecify.annotations.NullMarked;
