/**
 * Leader election.
 *
 * <p>The official client's {@code LeaderElector} (27.0.1) is not used, because it goes by the wall clock and gives up
 * the Lease before work has stopped. Its {@code LeaseLock} hides status codes, logs errors and takes no time limit.
 */
@NullMarked
package dev.reckon.internal.coordination;

import org.jspecify.annotations.NullMarked;
