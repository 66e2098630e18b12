/** Spring wiring. Applications configure it through {@code reckon.*} properties and beans of their own. */
@NullMarked
package dev.reckon.autoconfigure;

import org.jspecify.annotations.NullMarked;
