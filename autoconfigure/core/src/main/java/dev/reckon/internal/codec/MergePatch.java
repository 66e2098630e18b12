package dev.reckon.internal.codec;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.util.Map;
import java.util.function.Supplier;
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
     * @param instances what encoded both
     */
    public static JsonObject of(Supplier<JsonObject> stored, JsonObject before, JsonObject after, Instances instances) {
        JsonObject patch = new JsonObject();
        for (Difference each : Difference.between(before, after, Difference.Depth.MEMBERS)) {
            JsonElement value = each.before() instanceof JsonArray old && each.after() instanceof JsonArray now
                    ? list(Trees.array(stored.get(), each.path().toArray(String[]::new)), old, now, instances)
                    : requireNonNullElse(each.after(), JsonNull.INSTANCE);
            each.parentIn(patch).add(each.key(), value);
        }
        return patch;
    }

    /** Returns the patch that turns one tree into another. */
    public static JsonObject between(JsonObject before, JsonObject after) {
        return of(JsonObject::new, before, after, new Instances());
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
    private static JsonArray list(JsonArray stored, JsonArray before, JsonArray after, Instances instances) {
        if (stored.size() != before.size()) {
            ItemOrigins.requireNoneMerged(stored, before);
            return after;
        }
        int[] origins = ItemOrigins.of(stored, before, after, instances);
        JsonArray merged = new JsonArray();
        for (int i = 0; i < after.size(); i++) {
            merged.add(
                    origins[i] == ItemOrigins.NEW
                            ? after.get(i)
                            : item(stored.get(origins[i]), before.get(origins[i]), after.get(i), instances));
        }
        return merged;
    }

    private static JsonElement item(JsonElement stored, JsonElement before, JsonElement after, Instances instances) {
        if (stored instanceof JsonObject kept && after instanceof JsonObject edited) {
            JsonObject copy = kept.deepCopy();
            apply(copy, of(() -> kept, Trees.object(before), edited, instances));
            return copy;
        }
        return stored instanceof JsonArray kept && after instanceof JsonArray edited
                ? list(kept, Trees.array(before), edited, instances)
                : after;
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
