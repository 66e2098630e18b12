/**
 * The words in which passes, watches and clusters are reported. They appear in the metrics and in the JSON of the
 * dashboard.
 */
@NullMarked
package dev.reckon.internal.view;

import org.jspecify.annotations.NullMarked;
