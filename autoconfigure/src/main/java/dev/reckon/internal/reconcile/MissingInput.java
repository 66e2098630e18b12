package dev.reckon.internal.reconcile;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;

/** Ends a pass at {@code require}. */
final class MissingInput extends RuntimeException {
    private static final long serialVersionUID = 1L;

    // With no namespace, so that those who miss the same thing in their own can be counted together.
    final String what;

    MissingInput(KindId kind, Ref ref) {
        super("Waiting for " + kind.describe(ref) + " to exist.", null, false, false);
        this.what = kind.name() + " " + ref.name();
    }
}
