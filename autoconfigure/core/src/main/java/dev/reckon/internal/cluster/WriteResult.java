package dev.reckon.internal.cluster;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What came of one write.
 *
 * @param before the state that it was locked on; null for a creation
 * @param after the state that it produced; null if it failed, or if the object is gone
 * @param changes finds the fields that it changed, which can wait until the pass has made its last write
 * @param cluster the name of the cluster that it went to; empty for the primary's
 */
public record WriteResult(
        Verb verb,
        KindId kind,
        Ref ref,
        Outcome outcome,
        @Nullable StoredObject before,
        @Nullable StoredObject after,
        Supplier<List<List<String>>> changes,
        List<String> warnings,
        String cluster) {
    public WriteResult(
            Verb verb,
            KindId kind,
            Ref ref,
            Outcome outcome,
            @Nullable StoredObject before,
            @Nullable StoredObject after,
            Supplier<List<List<String>>> changes) {
        this(verb, kind, ref, outcome, before, after, changes, List.of(), "");
    }

    /** The sorts of write. */
    public enum Verb {
        CREATE,
        APPLY,
        PATCH,
        STATUS,
        DELETE
    }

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

    public ObjectKey key() {
        return ObjectKey.of(kind, ref).in(cluster);
    }

    public WriteResult in(String other) {
        return new WriteResult(verb, kind, ref, outcome, before, after, changes, warnings, other);
    }

    public List<List<String>> paths() {
        return changes.get();
    }

    public boolean isChange() {
        return outcome == Outcome.CHANGED;
    }
}
