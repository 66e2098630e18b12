package dev.reckon.internal.view;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Writes that do not settle.
 *
 * @param object kind and name of what is written again and again
 * @param rival the field manager that undoes the write; null for an unstable field, or if the rival left no trace
 * @param message all of this as a sentence, with the cure
 */
public record Loop(
        Type type, String object, String field, @Nullable String rival, Instant since, String message) {
    /** What keeps the loop going. */
    public enum Type {
        /** Another writer keeps reverting the field. */
        FIGHT,
        /** The reconciler's own output differs on every pass. */
        UNSTABLE
    }
}
