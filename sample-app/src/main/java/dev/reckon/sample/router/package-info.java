/** An operator that shares its own kind, and the status of another, with other controllers. */
@NullMarked
package dev.reckon.sample.router;

import org.jspecify.annotations.NullMarked;
