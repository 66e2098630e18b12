package dev.reckon.testkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;

/**
 * A change to one field of the example, as merge patches. A list is one field to those, so edits of different fields
 * can be combined in any order.
 */
record Edit(JsonObject patch, JsonObject undo) {
    static Edit between(JsonObject before, JsonObject after) {
        return new Edit(difference(before, after), difference(after, before));
    }

    /** Returns whether neither touches what the other does. */
    boolean isApartFrom(Edit other) {
        return areApart(patch, other.patch) && areApart(undo, other.undo);
    }

    /** Returns whether it replaces a text that is part of another. */
    boolean replacesPartOf(String text) {
        return hasPartOf(undo, text);
    }

    private static boolean hasPartOf(JsonElement value, String text) {
        return value instanceof JsonObject object
                ? object.asMap().values().stream().anyMatch(member -> hasPartOf(member, text))
                : value instanceof JsonPrimitive leaf
                        && leaf.isString()
                        && !leaf.getAsString().isEmpty()
                        && text.contains(leaf.getAsString());
    }

    private static boolean areApart(JsonElement one, JsonElement other) {
        return one instanceof JsonObject left
                && other instanceof JsonObject right
                && left.keySet().stream().allMatch(key -> !right.has(key) || areApart(left.get(key), right.get(key)));
    }

    private static JsonObject difference(JsonObject before, JsonObject after) {
        JsonObject patch = new JsonObject();
        before.keySet().stream().filter(key -> !after.has(key)).forEach(key -> patch.add(key, JsonNull.INSTANCE));
        after.asMap().forEach((key, value) -> {
            if (!value.equals(before.get(key))) {
                patch.add(
                        key,
                        before.get(key) instanceof JsonObject old && value instanceof JsonObject now
                                ? difference(old, now)
                                : value);
            }
        });
        return patch;
    }
}
