/** Other clusters: the connections to them, and the children that a primary has there. */
@NullMarked
package dev.reckon.internal.remote;

import org.jspecify.annotations.NullMarked;
