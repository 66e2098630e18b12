package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import java.util.stream.Collectors;

/** The JSON patch that a mutating webhook answers with. A list that differs is replaced whole. */
final class JsonPatch {
    private JsonPatch() {}

    static JsonArray between(JsonObject before, JsonObject after) {
        JsonArray patch = new JsonArray();
        for (Difference each : Difference.between(before, after, Difference.Depth.MEMBERS)) {
            String pointer = each.path().stream()
                    .map(key -> "/" + key.replace("~", "~0").replace("/", "~1"))
                    .collect(Collectors.joining());
            JsonObject operation = Trees.of("op", each.after() != null ? "add" : "remove", "path", pointer);
            if (each.after() != null) {
                operation.add("value", each.after());
            }
            patch.add(operation);
        }
        return patch;
    }
}
