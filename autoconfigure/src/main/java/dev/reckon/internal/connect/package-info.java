/** Finds the cluster and the credentials, as kubectl does. It never falls back to a default address. */
@NullMarked
package dev.reckon.internal.connect;

import org.jspecify.annotations.NullMarked;
