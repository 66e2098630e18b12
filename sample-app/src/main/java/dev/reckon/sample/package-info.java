/** Three small operators, each in a package of its own. */
@NullMarked
package dev.reckon.sample;

import org.jspecify.annotations.NullMarked;
