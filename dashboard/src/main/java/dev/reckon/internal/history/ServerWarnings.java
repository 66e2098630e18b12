package dev.reckon.internal.history;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the API server last warned of in the writes for one resource, by object. Immutable. */
record ServerWarnings(Map<ObjectKey, List<String>> texts) {
    static final ServerWarnings NONE = new ServerWarnings(Map.of());
    private static final int MOST_OBJECTS = 50;

    /** A status write says nothing of the rest of its object, so it takes no warning back. */
    ServerWarnings after(WriteResult write) {
        boolean answered = write.isChange() || write.outcome() == WriteResult.Outcome.NO_OP;
        boolean changes = write.warnings().isEmpty()
                ? answered && write.verb() != WriteResult.Verb.STATUS && texts.containsKey(write.key())
                : texts.size() < MOST_OBJECTS;
        if (!changes) {
            return this;
        }
        Map<ObjectKey, List<String>> changed = new TreeMap<>(texts);
        changed.compute(write.key(), (same, old) -> write.warnings().isEmpty() ? null : write.warnings());
        return new ServerWarnings(changed);
    }

    List<String> lines() {
        return texts.entrySet().stream()
                .flatMap(each -> each.getValue().stream().map(text -> each.getKey() + ": " + text))
                .toList();
    }
}
