package dev.reckon.internal.decide;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is to happen to one object. */
public sealed interface Decision {
    Reason reason();

    /** It does not exist, and is to be created from its declaration. */
    record Create(Reason reason) implements Decision {}

    /** Its declaration is to be applied to it. */
    record Apply(Reason reason) implements Decision {}

    /** It was this primary's child before a restore or a replace, and gets its marks back. */
    record Adopt(Reason reason) implements Decision {}

    /**
     * Its marks and its owner reference are to be corrected, and nothing else.
     *
     * @param needs null to leave them as they are
     */
    record Mend(Placement placement, @Nullable Needs needs, Reason reason) implements Decision {}

    /** Nothing is to be done to it now. */
    record Hold(Reason reason) implements Decision {}

    /** It is to go. If it is declared, it is then created anew. */
    record Remove(Gate.Permit permit, Reason reason) implements Decision {}

    /**
     * It cannot be brought to its declaration.
     *
     * @param retryAfter the shortest wait before another attempt; null if only a change can help
     */
    record Refuse(Reason reason, @Nullable Duration retryAfter) implements Decision {}

    /** The facts are not enough. The executor asks the server, and the rules decide again. */
    record NeedsLiveRead(Question question) implements Decision {
        @Override
        public Reason reason() {
            return question.of();
        }
    }
}
