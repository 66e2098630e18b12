package dev.reckon.internal.reconcile;

/** Ends a pass at a call of {@code remember} that it may not make. */
final class SkippedCall extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SkippedCall(String name) {
        super(
                "The call for \"" + name + "\" would be made, and what follows depends on its result.",
                null,
                false,
                false);
    }
}
