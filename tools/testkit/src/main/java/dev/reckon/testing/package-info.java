/** Unit tests of reconcilers, with no server and no Spring context. */
@NullMarked
package dev.reckon.testing;

import org.jspecify.annotations.NullMarked;
