package dev.reckon;

/**
 * Departures from the cautious defaults for children; see {@link Children#with}.
 *
 * <pre>{@code
 * pass.with(ChildOption.RETAIN, ChildOption.ADOPT).apply(site.name() + "-archive", new V1ConfigMap());
 * }</pre>
 */
public enum ChildOption {
    /** The child outlives its primary, and is not pruned. It gets no owner reference. */
    RETAIN,
    /** An existing object of the same name is taken over, unless another owner controls it. */
    ADOPT,
    /** The child is deleted and created anew when the server refuses an update but would accept a new object. */
    RECREATE,
    /**
     * The child is pruned by any successful pass that does not declare it. That includes one that may hold data, such
     * as a claim, and one that may still be in use.
     */
    PRUNE,
    /** The child is not updated while anything that it comes {@linkplain Children#after after} is not ready. */
    FREEZE
}
