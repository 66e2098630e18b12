package dev.reckon.internal.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One field in which two trees differ. A value is null where the field is absent. */
record Difference(
        String path, @Nullable JsonElement before, @Nullable JsonElement after) {
    /** The elements of a list are told apart by their names if all have one, and otherwise by their places. */
    static List<Difference> between(JsonObject before, JsonObject after) {
        List<Difference> found = new ArrayList<>();
        compare("", before.asMap(), after.asMap(), found);
        return found;
    }

    private static void compare(
            String parent, Map<String, JsonElement> before, Map<String, JsonElement> after, List<Difference> found) {
        Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .forEach(key -> compare(
                        parent.isEmpty() || key.startsWith("[") ? parent + key : parent + "." + key,
                        before.get(key),
                        after.get(key),
                        found));
    }

    private static void compare(
            String path, @Nullable JsonElement before, @Nullable JsonElement after, List<Difference> found) {
        if (Trees.same(before, after)) {
            return;
        }
        int known = found.size();
        if ((before == null || before.isJsonObject()) && (after == null || after.isJsonObject())) {
            compare(path, Trees.object(before).asMap(), Trees.object(after).asMap(), found);
        } else if (holdsObjects(before) && holdsObjects(after)) {
            boolean named = isNamed(Trees.array(before)) && isNamed(Trees.array(after));
            compare(path, elements(Trees.array(before), named), elements(Trees.array(after), named), found);
        }
        // That leaves plain values, empty objects, and lists in another order.
        if (found.size() == known) {
            found.add(new Difference(path, before, after));
        }
    }

    private static boolean holdsObjects(@Nullable JsonElement value) {
        return value == null
                || (value instanceof JsonArray list && list.asList().stream().allMatch(JsonElement::isJsonObject));
    }

    private static boolean isNamed(JsonArray list) {
        return list.asList().stream()
                        .map(element -> Trees.text(element, "name"))
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                == list.size();
    }

    private static Map<String, JsonElement> elements(JsonArray list, boolean named) {
        Map<String, JsonElement> elements = new LinkedHashMap<>();
        list.forEach(element -> elements.put(
                "[" + (named ? Trees.text(element, "name") : String.valueOf(elements.size())) + "]", element));
        return elements;
    }
}
