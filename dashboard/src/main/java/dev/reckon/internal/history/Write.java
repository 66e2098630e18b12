package dev.reckon.internal.history;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.support.Texts;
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
        WriteResult.Outcome outcome,
        @Nullable String versionBefore,
        @Nullable String versionAfter,
        List<String> fields,
        List<String> warnings,
        @Nullable String cluster) {

    static Write of(WriteResult write) {
        return new Write(
                Texts.lower(write.verb()),
                write.kind().name(),
                write.ref().namespace(),
                write.ref().name(),
                write.outcome(),
                write.before() == null ? null : write.before().version(),
                write.after() == null ? null : write.after().version(),
                FieldPaths.render(write.paths()),
                write.warnings(),
                write.cluster().isEmpty() ? null : write.cluster());
    }
}
