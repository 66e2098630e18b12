package dev.reckon.internal.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One write, or one that was not needed.
 *
 * @param verb {@code create}, {@code apply}, {@code patch}, {@code status} or {@code delete}
 * @param fields the paths that changed, never their values
 * @param warnings what the API server said of it
 * @param cluster the name of the cluster that it went to; null for the resource's own
 */
public record Write(
        String verb,
        String kind,
        String namespace,
        String name,
        Outcome outcome,
        @Nullable String versionBefore,
        @Nullable String versionAfter,
        List<String> fields,
        List<String> warnings,
        @Nullable String cluster) {

    /** What came of a write. */
    public enum Outcome {
        CHANGED,
        /** It was sent, and changed nothing. */
        NO_OP,
        /** It was not sent, because it would change nothing. */
        SKIPPED,
        CONFLICT,
        /** There was no definite answer, so it may have been stored. */
        UNKNOWN,
        /** The server refused it. */
        FAILED
    }
}
