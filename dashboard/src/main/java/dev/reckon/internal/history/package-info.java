/**
 * What has happened to each resource on this replica, and the read model that the dashboard shows of it.
 *
 * <p>{@code Trouble} reads a resource's cause from the reason and the message of a condition, so that a standby arrives
 * at the same value. The locks here are held for memory only.
 */
@NullMarked
package dev.reckon.internal.history;

import org.jspecify.annotations.NullMarked;
