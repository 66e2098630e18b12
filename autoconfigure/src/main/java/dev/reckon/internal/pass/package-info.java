/** One run of a reconciler, from its reads to the status that it leaves. */
@NullMarked
package dev.reckon.internal.pass;

import org.jspecify.annotations.NullMarked;
