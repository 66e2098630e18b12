package dev.reckon.internal.cluster;

import dev.reckon.Ref;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Write;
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
        Write.Outcome outcome,
        @Nullable StoredObject before,
        @Nullable StoredObject after,
        Supplier<List<List<String>>> changes,
        List<String> warnings,
        String cluster) {
    public WriteResult(
            Verb verb,
            KindId kind,
            Ref ref,
            Write.Outcome outcome,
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
        return outcome == Write.Outcome.CHANGED;
    }

    public Write view() {
        return new Write(
                Texts.lower(verb),
                kind.name(),
                ref.namespace(),
                ref.name(),
                outcome,
                before == null ? null : before.version(),
                after == null ? null : after.version(),
                FieldPaths.render(paths()),
                warnings,
                cluster.isEmpty() ? null : cluster);
    }
}
