/** Leader election. */
@NullMarked
package dev.reckon.internal.coordination;

import org.jspecify.annotations.NullMarked;
