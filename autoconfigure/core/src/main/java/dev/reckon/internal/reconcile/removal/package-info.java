/**
 * Which children go when a pass leaves them out or their primary is deleted, and their deletion.
 *
 * <p>The deletion of a CRD deletes its objects as if someone had asked for each. So a teardown reads the CRD, or else
 * discovery, which drops the verb {@code create} a moment later. A disruption budget refuses an eviction with 429 and
 * the cause {@code DisruptionBudget}. That counts as waiting, and is not sent again at once as other 429s are.
 */
@NullMarked
package dev.reckon.internal.reconcile.removal;

import org.jspecify.annotations.NullMarked;
