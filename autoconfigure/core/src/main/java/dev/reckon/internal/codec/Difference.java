package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One place in which two JSON trees differ. Merge patches, JSON patches, the dashboard's paths, the plan's fields and
 * what a conversion loses are all made from these. A value is null where it is absent.
 *
 * @param path the keys that lead there. An element of a list is a step in brackets.
 */
public record Difference(
        List<String> path,
        @Nullable JsonElement before,
        @Nullable JsonElement after) {
    /** How far a comparison looks into two values that differ. */
    public enum Depth {
        /** Into objects that are in both trees. That is what a patch can address. */
        MEMBERS,
        /** Also into an object that only one tree has, and into lists of one length, place by place. */
        PLACES,
        /** As {@link #PLACES}, but into any lists of objects, whose elements are matched by name if all have one. */
        NAMES
    }

    public static List<Difference> between(JsonObject before, JsonObject after, Depth depth) {
        List<Difference> found = new ArrayList<>();
        compare(new ArrayList<>(), before.asMap(), after.asMap(), depth, found);
        return found;
    }

    /** Returns the last step of the path. */
    public String key() {
        return path.get(path.size() - 1);
    }

    /** Returns the object that holds this place in a tree, and adds it to the tree if need be. */
    public JsonObject parentIn(JsonObject tree) {
        return Trees.ensure(tree, path.subList(0, path.size() - 1).toArray(String[]::new));
    }

    /** Returns the path for people, as in {@code spec.containers[app].image}. */
    public String field() {
        return field(path);
    }

    public static String field(List<String> path) {
        return String.join(".", path).replace(".[", "[");
    }

    private static void compare(
            List<String> path,
            Map<String, JsonElement> before,
            Map<String, JsonElement> after,
            Depth depth,
            List<Difference> found) {
        after.forEach((key, value) -> compare(path, key, before.get(key), value, depth, found));
        before.forEach((key, value) -> {
            if (!after.containsKey(key)) {
                compare(path, key, value, null, depth, found);
            }
        });
    }

    private static void compare(
            List<String> path,
            String key,
            @Nullable JsonElement before,
            @Nullable JsonElement after,
            Depth depth,
            List<Difference> found) {
        path.add(key);
        if (before instanceof JsonObject old && after instanceof JsonObject now) {
            compare(path, old.asMap(), now.asMap(), depth, found);
        } else if (!Trees.same(before, after)) {
            int known = found.size();
            if (depth != Depth.MEMBERS
                    && (before == null ? after instanceof JsonObject : before.isJsonObject() && after == null)) {
                compare(path, Trees.object(before).asMap(), Trees.object(after).asMap(), depth, found);
            } else if (depth == Depth.NAMES
                    ? holdsObjects(before) && holdsObjects(after)
                    : depth == Depth.PLACES
                            && before instanceof JsonArray old
                            && after instanceof JsonArray now
                            && old.size() == now.size()) {
                boolean named = depth == Depth.NAMES && isNamed(Trees.array(before)) && isNamed(Trees.array(after));
                compare(path, elements(Trees.array(before), named), elements(Trees.array(after), named), depth, found);
            }
            // That leaves plain values, empty objects, and lists in another order.
            if (found.size() == known) {
                found.add(new Difference(List.copyOf(path), before, after));
            }
        }
        path.remove(path.size() - 1);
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
