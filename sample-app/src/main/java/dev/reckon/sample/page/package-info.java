/** A resource and its status, written in one pass. */
@NullMarked
package dev.reckon.sample.page;

import org.jspecify.annotations.NullMarked;
