/**
 * The history's read model: immutable snapshots for the dashboard, health and metrics. Programs outside Reckon read it
 * as JSON.
 */
@NullMarked
package dev.reckon.internal.view;

import org.jspecify.annotations.NullMarked;
