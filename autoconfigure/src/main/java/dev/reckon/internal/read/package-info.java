/** What a reconciler reads from which feed, and who must be woken when it changes. */
@NullMarked
package dev.reckon.internal.read;

import org.jspecify.annotations.NullMarked;
