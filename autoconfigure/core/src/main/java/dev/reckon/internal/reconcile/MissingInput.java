package dev.reckon.internal.reconcile;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;

/** Ends a pass at {@code require}. */
final class MissingInput extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MissingInput(KindId kind, Ref ref) {
        super("Waiting for " + kind.describe(ref) + " to exist.", null, false, false);
    }
}
