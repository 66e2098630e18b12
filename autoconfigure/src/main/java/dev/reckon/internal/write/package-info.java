/** Writes to the cluster. Each is locked on a version, and its reply goes into the cache before it returns. */
@NullMarked
package dev.reckon.internal.write;

import org.jspecify.annotations.NullMarked;
