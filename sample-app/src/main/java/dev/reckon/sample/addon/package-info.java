/** Addon: other clusters, and any kind. */
@NullMarked
package dev.reckon.sample.addon;

import org.jspecify.annotations.NullMarked;
