package dev.reckon.internal.model;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import org.jspecify.annotations.Nullable;

/** The conditions in a status. */
public final class Conditions {
    private Conditions() {}

    /** Returns the condition of a type, or null if the status has none. */
    public static @Nullable JsonObject find(JsonObject status, String type) {
        return find(Trees.array(status, "conditions"), type);
    }

    public static @Nullable JsonObject find(JsonArray conditions, String type) {
        for (JsonElement condition : conditions) {
            if (Trees.text(condition, "type").equals(type)) {
                return condition.getAsJsonObject();
            }
        }
        return null;
    }

    /** Returns a field of a condition, or an empty text. */
    public static String text(JsonObject status, String type, String field) {
        return Trees.text(find(status, type), field);
    }

    public static boolean isTrue(JsonObject status, String type) {
        return text(status, type, "status").equals("True");
    }
}
