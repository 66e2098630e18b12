package dev.reckon.internal.reconcile.removal;

import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.model.ObjectKey;
import org.jspecify.annotations.Nullable;

/**
 * What the rules for pruning know of a child that the pass has declared.
 *
 * @param existing null if it does not exist
 * @param held whether it exists, and may differ from its declaration until a need is ready
 * @param successor whether it was created by a pass that left out another child
 * @param roll the group of which it is a member, if it is
 */
public record Declared(
        ObjectKey key,
        Standing standing,
        @Nullable Existing existing,
        boolean held,
        boolean successor,
        @Nullable String roll) {

    /** How far it has got. */
    public enum Standing {
        READY,
        NOT_READY,
        /** The server took it, and it has failed since. */
        FAILED,
        /** The server did not take it, or another object has its name. */
        REFUSED,
        /** Its namespace does not exist, and may be a misspelling of any other. */
        MISPLACED
    }
}
