package dev.reckon;

/**
 * How Reckon knows that a child which a pass has not declared may be deleted; see {@link Operator#pruning}.
 *
 * <pre>{@code
 * pass.after(claim, secret).apply(db.name(), Manifests.statefulSet(db, image, claim.name(), secret.name()));
 * pass.prune();
 * }</pre>
 */
public enum Pruning {
    /**
     * Any pass that succeeds prunes, unless something suggests that it returned early. Not every early return can be
     * told from a decision to drop the remaining children.
     */
    INFERRED,
    /** Only a pass that calls {@link Pass#prune} prunes, so an early return deletes nothing. Prefer this. */
    EXPLICIT
}
