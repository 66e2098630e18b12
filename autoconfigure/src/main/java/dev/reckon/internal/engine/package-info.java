/** Puts the stages together, starts and stops them, and offers them as beans. */
@NullMarked
package dev.reckon.internal.engine;

import org.jspecify.annotations.NullMarked;
