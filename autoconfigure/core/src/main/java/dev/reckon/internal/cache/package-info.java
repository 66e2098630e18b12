/** Objects in memory: what the watches have delivered, with our own newer writes laid over it. */
@NullMarked
package dev.reckon.internal.cache;

import org.jspecify.annotations.NullMarked;
