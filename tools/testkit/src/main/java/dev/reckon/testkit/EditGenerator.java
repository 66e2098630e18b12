package dev.reckon.testkit;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out the edits of an example from its schema. The same seed gives the same edits in the same order. */
final class EditGenerator {
    // Below what the example has, a Pod template alone would give thousands.
    private static final int DEEPEST_ABSENT = 3;

    private record Ranked(Edit edit, int rank) {}

    private final JsonObject example;
    private final Map<String, List<JsonElement>> given;
    private final Set<String> leftOut;
    private final List<Ranked> found = new ArrayList<>();
    private final Set<String> visited = new TreeSet<>();

    /** @param example without its type, metadata and status */
    EditGenerator(JsonObject example, Map<String, List<JsonElement>> given, Set<String> leftOut) {
        this.example = example;
        this.given = given;
        this.leftOut = leftOut;
    }

    /** Returns them so that any budget gets one edit of many fields before it gets many edits of one. */
    List<Edit> generate(Json schema, long seed) {
        Set<String> roots = new TreeSet<>(example.keySet());
        roots.addAll(schema.at("properties").keys());
        roots.removeAll(Example.NOT_CONTENT);
        roots.forEach(key -> member(key, key, schema, new Json(example), value -> value.getAsJsonObject(), 0));
        for (String field :
                Stream.concat(given.keySet().stream(), leftOut.stream()).toList()) {
            if (!visited.contains(field)) {
                throw new IllegalArgumentException(
                        "The example has no field " + field + " to edit. Use one of " + visited + ".");
            }
        }
        Collections.shuffle(found, new Random(seed));
        Set<JsonObject> seen = new HashSet<>();
        return found.stream()
                .sorted(Comparator.comparingInt(Ranked::rank))
                .map(Ranked::edit)
                .filter(edit -> !edit.patch().isEmpty() && seen.add(edit.patch()))
                .toList();
    }

    /** @param inExample gives the example with another value in the place of the parent */
    private void member(
            String path,
            String key,
            Json parentSchema,
            Json parent,
            Function<JsonElement, JsonObject> inExample,
            int absent) {
        Json schema = parentSchema.at("properties").has("['" + key + "']")
                ? parentSchema.at("properties").key(key)
                : parentSchema.at("additionalProperties");
        Function<JsonElement, JsonObject> with = value -> {
            JsonObject copy = (parent.exists() ? parent.tree() : Values.sample(parentSchema))
                    .getAsJsonObject()
                    .deepCopy();
            copy.asMap().compute(key, (same, old) -> value.isJsonNull() ? null : value);
            return inExample.apply(copy);
        };
        boolean required = parentSchema.list("required").stream()
                .anyMatch(name -> name.text("").equals(key));
        if (parent.key(key).exists() && !required && !path.equals("spec") && !holdsLeftOut(path)) {
            add(with.apply(JsonNull.INSTANCE), 0);
        }
        visit(path, schema, parent.key(key), with, parent.key(key).exists() ? 0 : absent + 1);
    }

    private void visit(String path, Json schema, Json value, Function<JsonElement, JsonObject> inExample, int absent) {
        visited.add(path);
        if (leftOut.contains(path)) {
            return;
        } else if (given.containsKey(path)) {
            given.get(path).forEach(other -> add(inExample.apply(other), -1));
            return;
        }
        List<JsonElement> others = holdsLeftOut(path) || path.equals("spec") ? List.of() : Values.others(schema, value);
        for (int i = 0; i < others.size(); i++) {
            add(inExample.apply(others.get(i)), i + 4 * Math.max(0, absent - 1));
        }
        if (Values.typeOf(schema, value).equals("object")
                && (absent < DEEPEST_ABSENT || isAbove(path, given.keySet()))) {
            Set<String> keys = new TreeSet<>(value.keys());
            keys.addAll(schema.at("properties").keys());
            keys.forEach(key -> member(path + "." + key, key, schema, value, inExample, absent));
        } else if (!value.list("").isEmpty()) {
            visit(
                    path + "[]",
                    schema.at("items"),
                    value.at("[0]"),
                    item -> {
                        JsonArray list = value.tree().getAsJsonArray().deepCopy();
                        list.set(0, item);
                        return inExample.apply(list);
                    },
                    0);
        }
    }

    private boolean holdsLeftOut(String path) {
        return leftOut.contains(path) || isAbove(path, leftOut);
    }

    private static boolean isAbove(String path, Set<String> fields) {
        return fields.stream().anyMatch(field -> field.startsWith(path + ".") || field.startsWith(path + "["));
    }

    private void add(JsonObject edited, int rank) {
        found.add(new Ranked(Edit.between(example, edited), rank));
    }
}
