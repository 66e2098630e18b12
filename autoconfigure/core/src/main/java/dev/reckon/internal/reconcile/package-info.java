/**
 * One pass: it calls the reconciler, and writes the result.
 *
 * <p>The work of a pass gives one of four {@code Ending}s: paused, returned, finalized or threw. When the world moves
 * on in the middle of the reconciler, only an exception can get out of it, and that is {@code Superseded}. A plan, a
 * unit test's single pass and a clean-up's replay run this same pass with another writer, over a {@code MemoryCluster}.
 *
 * <p>The reconciler gets a proxy of its pass, {@code PassUsage}, so that an exception fails the pass even if the
 * reconciler catches it. The pass's {@code Redactor} hears of each Secret where it enters the pass. Text is cleaned
 * where it leaves: in {@code Announcer} for Events and deletions, and in {@code PassEnding} and {@code PassExecutor}
 * for conditions and the dashboard.
 */
@NullMarked
package dev.reckon.internal.reconcile;

import org.jspecify.annotations.NullMarked;
