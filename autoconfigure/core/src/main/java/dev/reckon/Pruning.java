package dev.reckon;

/**
 * What becomes of the children that a pass no longer declares; see {@link Operator#pruning}.
 *
 * <pre>{@code
 * pass.after(claim, secret).apply(db.name(), Manifests.statefulSet(db, image, claim.name(), secret.name()));
 * pass.prune();
 * }</pre>
 */
public enum Pruning {
    /**
     * They are deleted by a pass that calls {@link Pass#prune}, so an early return deletes nothing. A pass that leaves
     * one out and does not make that call raises a Warning.
     */
    EXPLICIT,
    /** They stay until their primary goes, with no Warning. A call of {@link Pass#prune} is an error. */
    NEVER
}
