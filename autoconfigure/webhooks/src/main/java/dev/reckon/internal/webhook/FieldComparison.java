package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field of an object before and after an update, found by the path that a hook has given for it.
 *
 * @param before null where the field is absent
 */
record FieldComparison(
        @Nullable JsonElement before, @Nullable JsonElement after) {
    /** Follows a path as far as it leads in either object. Keys may have dots in them, as those of labels do. */
    static FieldComparison of(JsonObject before, JsonObject after, String path) {
        FieldComparison found = new FieldComparison(authored(before), authored(after));
        String rest = path;
        while (true) {
            rest = rest.replaceFirst("^[.\\[\\]'\"]+", "");
            String step = found.longestStep(rest);
            if (step == null) {
                return found;
            }
            found = new FieldComparison(below(found.before, step), below(found.after, step));
            rest = rest.substring(step.length());
        }
    }

    boolean isUnchanged() {
        return Trees.same(before, after);
    }

    private @Nullable String longestStep(String path) {
        return Stream.of(before, after)
                .flatMap(value -> value instanceof JsonArray list
                        ? IntStream.range(0, list.size()).mapToObj(String::valueOf)
                        : Trees.object(value).keySet().stream())
                .filter(key -> !key.isEmpty()
                        && path.startsWith(key)
                        && (path.length() == key.length() || ".[]'\"".indexOf(path.charAt(key.length())) >= 0))
                .max(Comparator.comparingInt(String::length))
                .orElse(null);
    }

    private static @Nullable JsonElement below(@Nullable JsonElement value, String step) {
        return value instanceof JsonArray list && step.matches("\\d{1,9}") && Integer.parseInt(step) < list.size()
                ? list.get(Integer.parseInt(step))
                : Trees.at(value, step);
    }

    /** Leaves out what the server and the operator change, in case a path leads no further than the metadata. */
    private static JsonObject authored(JsonObject object) {
        JsonObject copy = object.deepCopy();
        JsonObject metadata = Trees.ensure(copy, "metadata");
        metadata.keySet().removeAll(Set.of("managedFields", "resourceVersion", "generation"));
        Trees.ensure(metadata, "annotations").keySet().removeIf(Marks::isNote);
        return copy;
    }
}
