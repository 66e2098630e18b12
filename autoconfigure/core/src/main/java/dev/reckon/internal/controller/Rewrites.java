package dev.reckon.internal.controller;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one primary's passes have last written to each field, and so what sort of write the next one is. */
final class Rewrites {
    static final List<String> EXISTENCE = List.of("(the whole object)");
    private static final int MOST_FIELDS = 256;

    /** How a write relates to earlier ones, starting with the strongest sign of a loop. */
    enum Sort {
        /** The value that the field was given last time, so someone has undone that. */
        REPEAT,
        /** Another value for a field that the pass before it wrote too. */
        CHURN,
        NEW
    }

    record Field(ObjectKey object, List<String> path) {
        @Override
        public String toString() {
            return FieldPaths.render(List.of(path)).get(0);
        }
    }

    record Rewrite(Sort sort, Field field, long value, WriteResult write) {}

    private final Map<Field, Long> values = new LinkedHashMap<>();
    private Set<Field> last = Set.of();

    static boolean isContent(List<String> path) {
        return !path.get(0).equals("metadata") && !path.get(0).equals("status");
    }

    boolean has(Field field) {
        return values.containsKey(field);
    }

    /** Returns whether a state of an object has something in its metadata that a pass has removed from there. */
    boolean isBackIn(StoredObject object) {
        return values.entrySet().stream()
                .anyMatch(each -> each.getValue() == 0
                        && each.getKey().object().equals(object.key())
                        && each.getKey().path().get(0).equals("metadata")
                        && object.digestAt(each.getKey().path()) != 0);
    }

    /** Returns whether the last pass that wrote anything wrote to an object. */
    boolean wroteLast(ObjectKey object) {
        return last.stream().anyMatch(field -> field.object().equals(object));
    }

    /**
     * Notes the writes of a pass, and returns the one that looks most like a loop. Returns null if the pass changed
     * nothing.
     */
    @Nullable
    Rewrite add(List<WriteResult> writes) {
        Map<Field, Rewrite> found = new LinkedHashMap<>();
        for (WriteResult write : writes.stream().filter(WriteResult::isChange).toList()) {
            StoredObject after = write.after();
            if (write.before() == null || after == null || write.verb() == WriteResult.Verb.DELETE) {
                // If this pass deleted the object first, it has replaced it. Then the new content is compared, and not
                // the fact that it was created.
                Field field = new Field(write.key(), EXISTENCE);
                long value = write.before() != null || after == null
                        ? 0
                        : found.containsKey(field) ? after.contentDigest() : 1;
                found.put(field, classify(field, value, write));
                continue;
            }
            for (List<String> path : write.paths()) {
                // These two change whenever anything else does, so they are never the cause of a loop.
                if (!path.equals(List.of("status", "conditions"))
                        && !path.equals(List.of("status", "observedGeneration"))) {
                    Field field = new Field(write.key(), path);
                    found.put(field, classify(field, after.digestAt(path), write));
                }
            }
        }
        last = found.isEmpty() ? last : Set.copyOf(found.keySet());
        values.keySet().removeAll(found.keySet());
        found.forEach((field, rewrite) -> values.put(field, rewrite.value()));
        while (values.size() > MOST_FIELDS) {
            values.remove(values.keySet().iterator().next());
        }
        return found.values().stream()
                .min(Comparator.comparing(Rewrite::sort)
                        .thenComparing(each -> !isContent(each.field().path())))
                .orElse(null);
    }

    private Rewrite classify(Field field, long value, WriteResult write) {
        // Deleting an object that the last pass created is an ordinary step, so it does not count as churn.
        boolean churn = last.contains(field) && !(field.path().equals(EXISTENCE) && (value == 0 || value == 1));
        Sort sort = Objects.equals(values.get(field), value) ? Sort.REPEAT : churn ? Sort.CHURN : Sort.NEW;
        return new Rewrite(sort, field, value, write);
    }
}
