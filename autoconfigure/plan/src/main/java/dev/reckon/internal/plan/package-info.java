/** Works out what the reconcilers would change, with passes whose writes are dry runs, and prints it. */
@NullMarked
package dev.reckon.internal.plan;

import org.jspecify.annotations.NullMarked;
