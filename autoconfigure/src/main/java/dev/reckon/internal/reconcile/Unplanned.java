package dev.reckon.internal.reconcile;

/** Ends the pass of a plan at a call of {@code remember} that it may not make. */
final class Unplanned extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unplanned(String name) {
        super(
                "The call for \"" + name + "\" would be made, and what follows depends on its result.",
                null,
                false,
                false);
    }
}
