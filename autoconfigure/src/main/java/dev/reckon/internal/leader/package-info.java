/** Which replica may write. */
@NullMarked
package dev.reckon.internal.leader;

import org.jspecify.annotations.NullMarked;
