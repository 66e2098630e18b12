package dev.reckon.internal.codec;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Minimal JSON merge patches of what an edit changed. */
public final class MergePatch {
    private MergePatch() {}

    /**
     * Returns the patch that carries an edit over to the stored object.
     *
     * @param stored the object as stored, with fields that the Java class lacks; asked for only if a list changed
     * @param before the Java object, encoded before the edit
     * @param after the same, encoded after it
     */
    public static JsonObject of(Supplier<JsonObject> stored, JsonObject before, JsonObject after) {
        JsonObject patch = new JsonObject();
        for (Difference each : Difference.between(before, after, Difference.Depth.MEMBERS)) {
            JsonElement value = each.before() instanceof JsonArray old && each.after() instanceof JsonArray now
                    ? list(Trees.array(stored.get(), each.path().toArray(String[]::new)), old, now)
                    : requireNonNullElse(each.after(), JsonNull.INSTANCE);
            each.parentIn(patch).add(each.key(), value);
        }
        return patch;
    }

    /** Returns whether two states differ in anything that a patch would set or remove. */
    public static boolean touches(JsonElement patch, @Nullable JsonElement before, @Nullable JsonElement after) {
        if (patch instanceof JsonObject object && !object.isEmpty()) {
            return object.entrySet().stream()
                    .anyMatch(member -> touches(
                            member.getValue(), Trees.at(before, member.getKey()), Trees.at(after, member.getKey())));
        }
        return !Trees.same(before, after);
    }

    // A merge patch replaces a list whole, so its elements are rebuilt on the stored ones to keep their unknown fields.
    private static JsonArray list(JsonArray stored, JsonArray before, JsonArray after) {
        if (stored.size() != before.size()) {
            return after;
        }
        JsonArray merged = new JsonArray();
        for (int i = 0; i < after.size(); i++) {
            JsonElement element = after.get(i);
            int origin = element instanceof JsonObject ? origin(stored, before, after, i) : -1;
            if (origin >= 0 && stored.get(origin) instanceof JsonObject kept) {
                JsonObject copy = kept.deepCopy();
                apply(copy, of(() -> kept, Trees.object(before.get(origin)), Trees.object(element)));
                merged.add(copy);
            } else {
                merged.add(element);
            }
        }
        return merged;
    }

    /** Finds which element an edited one came from: an equal one, one of the same name, or the one in its place. */
    private static int origin(JsonArray stored, JsonArray before, JsonArray after, int index) {
        JsonElement element = after.get(index);
        List<Integer> equal = placesOf(element, before);
        if (!equal.isEmpty()) {
            // Elements that look alike to the class keep their order. One more of them is new.
            List<Integer> left = placesOf(element, after);
            if (left.size() < equal.size()) {
                requireInterchangeable(stored, equal);
            }
            int rank = left.indexOf(index);
            return rank < equal.size() ? equal.get(rank) : -1;
        }
        String key = Trees.at(element, "name") != null ? "name" : "type";
        List<Integer> namesakes = IntStream.range(0, before.size())
                .filter(i -> Trees.same(Trees.at(before.get(i), key), Trees.at(element, key)))
                .boxed()
                .toList();
        if (namesakes.size() == 1 && Trees.at(element, key) != null) {
            return namesakes.get(0);
        }
        boolean inPlace = before.size() == after.size() && namesakes.contains(index);
        return inPlace && !after.contains(before.get(index)) ? index : -1;
    }

    private static List<Integer> placesOf(JsonElement element, JsonArray list) {
        return IntStream.range(0, list.size())
                .filter(i -> Trees.same(list.get(i), element))
                .boxed()
                .toList();
    }

    /** Throws if it matters which of some elements that look alike an edit has taken away. */
    private static void requireInterchangeable(JsonArray stored, List<Integer> alike) {
        for (int other : alike) {
            List<Difference> hidden = Difference.between(
                    Trees.object(stored.get(alike.get(0))), Trees.object(stored.get(other)), Difference.Depth.NAMES);
            if (!hidden.isEmpty()) {
                throw new TerminalException("The edit changes or removes some items of a list that differ only in "
                        + hidden.get(0).field()
                        + ", which their class lacks, so nobody can tell which. Add that field to the class.");
            }
        }
    }

    public static void apply(JsonObject target, JsonObject patch) {
        for (Map.Entry<String, JsonElement> member : patch.entrySet()) {
            if (member.getValue().isJsonNull()) {
                target.remove(member.getKey());
            } else if (member.getValue() instanceof JsonObject nested) {
                apply(Trees.ensure(target, member.getKey()), nested);
            } else {
                target.add(member.getKey(), member.getValue());
            }
        }
    }
}
