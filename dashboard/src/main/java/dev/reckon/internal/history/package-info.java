/** What has happened to each resource on this replica, and the read model that the dashboard shows of it. */
@NullMarked
package dev.reckon.internal.history;

import org.jspecify.annotations.NullMarked;
