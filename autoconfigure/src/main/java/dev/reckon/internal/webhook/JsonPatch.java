package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.stream.Stream;

/** The JSON patch that a mutating webhook answers with. A list that differs is replaced whole. */
final class JsonPatch {
    private JsonPatch() {}

    static JsonArray between(JsonObject before, JsonObject after) {
        JsonArray patch = new JsonArray();
        compare("", before, after, patch);
        return patch;
    }

    private static void compare(String parent, JsonObject before, JsonObject after, JsonArray patch) {
        Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .forEach(key -> {
                    String path = parent + "/" + key.replace("~", "~0").replace("/", "~1");
                    if (before.get(key) instanceof JsonObject old && after.get(key) instanceof JsonObject now) {
                        compare(path, old, now, patch);
                    } else if (!Trees.same(before.get(key), after.get(key))) {
                        JsonObject operation = Trees.of("op", after.has(key) ? "add" : "remove", "path", path);
                        if (after.has(key)) {
                            operation.add("value", after.get(key));
                        }
                        patch.add(operation);
                    }
                });
    }
}
