/**
 * Pages and JSON over the history of each resource. It brings its own template engine, JSON writer, assets and error
 * replies, so that it neither depends on nor changes those of the application.
 */
@NullMarked
package dev.reckon.dashboard;

import org.jspecify.annotations.NullMarked;
