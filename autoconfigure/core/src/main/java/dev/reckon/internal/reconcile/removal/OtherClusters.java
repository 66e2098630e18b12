package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Reason;
import org.jspecify.annotations.Nullable;

/** What a primary's children in other clusters mean for those in one. */
@FunctionalInterface
public interface OtherClusters {
    OtherClusters NONE = child -> null;

    /** Returns why a child has to stay for their sake, or null if it need not. */
    @Nullable
    Reason keep(Existing child);
}
