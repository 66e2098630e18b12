/** Reckon's store behind the official client's informer and lister types. */
@NullMarked
package dev.reckon.internal.bridge;

import org.jspecify.annotations.NullMarked;
