/** What to do with children, as pure functions of facts. Nothing here has a client, cache, clock, lock or log. */
@NullMarked
package dev.reckon.internal.decide;

import org.jspecify.annotations.NullMarked;
