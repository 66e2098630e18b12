/** The staged restarts, which keep a new operator version from restarting all services at once. */
@NullMarked
package dev.reckon.internal.reconcile.restarts;

import org.jspecify.annotations.NullMarked;
