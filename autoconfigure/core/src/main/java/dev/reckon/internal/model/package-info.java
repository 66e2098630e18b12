/** Kinds, keys, selectors and stored objects. */
@NullMarked
package dev.reckon.internal.model;

import org.jspecify.annotations.NullMarked;
