package dev.reckon.testkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes up values for a field, from its schema and from the value that it has. Where the schema is open, that value
 * stands for it.
 */
final class Values {
    private static final int LONGEST = 256;
    private static final Pattern LAST_NUMBER = Pattern.compile("\\d{1,9}(?=\\D*$)");

    private Values() {}

    static String typeOf(Json schema, Json value) {
        JsonElement tree = value.tree();
        if (tree instanceof JsonPrimitive plain) {
            return plain.isBoolean() ? "boolean" : plain.isNumber() ? "number" : "string";
        }
        return tree.isJsonArray()
                ? "array"
                : tree.isJsonObject()
                        ? "object"
                        : schema.text("x-kubernetes-int-or-string").equals("true")
                                ? "number"
                                : schema.text("type").replace("integer", "number");
    }

    /** Returns others than it has, the most ordinary first. The last text is likely to make a pass fail. */
    static List<JsonElement> others(Json schema, Json value) {
        Json start = value.exists() ? value : new Json(sample(schema));
        List<Object> values = new ArrayList<>(List.of(start.tree()));
        switch (schema.has("enum") ? "enum" : typeOf(schema, start)) {
            case "enum" -> schema.list("enum").forEach(each -> values.add(each.tree()));
            case "boolean" -> values.addAll(List.of(true, false));
            case "number" -> {
                BigDecimal number = start.tree().getAsBigDecimal();
                values.addAll(List.of(number.add(BigDecimal.ONE), number.subtract(BigDecimal.ONE)));
                values.add(bound(schema, "minimum", 1).orElse(BigDecimal.ZERO));
                bound(schema, "maximum", -1).ifPresent(values::add);
            }
            case "string" -> {
                values.addAll(List.of(
                        next(start.text("")), "a".repeat((int) Math.min(LONGEST, schema.number("minLength")))));
                if (schema.has("maxLength") && schema.number("maxLength") <= LONGEST) {
                    values.add("a".repeat((int) schema.number("maxLength")));
                }
                values.add("Not valid!");
            }
            case "array" -> {
                List<JsonElement> items =
                        start.list("").stream().map(Json::tree).toList();
                JsonElement added = another(
                        schema.at("items"),
                        start.list("").stream().reduce((a, b) -> b).orElse(Json.MISSING));
                values.add(Stream.concat(items.stream(), Stream.of(added)).toList());
                values.addAll(List.of(items.stream().skip(1).toList(), List.of()));
                values.add(Stream.concat(Stream.of(added), items.stream()).toList());
            }
            case "object" -> {
                if (!schema.has("properties")) {
                    values.addAll(ofMap(schema.at("additionalProperties"), start));
                }
            }
            default -> {}
        }
        return values.stream()
                .map(each -> Json.of(each).tree())
                .filter(each -> !each.equals(value.tree()))
                .distinct()
                .toList();
    }

    /** Returns the least that the schema asks for. */
    static JsonElement sample(Json schema) {
        if (schema.has("default") || schema.has("enum")) {
            return schema.at(schema.has("default") ? "default" : "enum[0]").tree();
        }
        return Json.of(
                        switch (typeOf(schema, Json.MISSING)) {
                            case "boolean" -> true;
                            case "number" ->
                                bound(schema, "minimum", 1)
                                        .orElse(BigDecimal.ONE)
                                        .max(BigDecimal.ONE);
                            case "array" -> List.of(sample(schema.at("items")));
                            case "object" ->
                                schema.has("additionalProperties")
                                        ? Map.of("a", sample(schema.at("additionalProperties")))
                                        : schema.list("required").stream()
                                                .map(key -> key.text(""))
                                                .distinct()
                                                .collect(Collectors.toMap(
                                                        key -> key,
                                                        key -> sample(schema.at("properties")
                                                                .key(key))));
                            default ->
                                schema.text("format").equals("date-time")
                                        ? "2030-01-01T00:00:00Z"
                                        : "a".repeat((int) Math.max(1, schema.number("minLength")));
                        })
                .tree();
    }

    private static List<JsonObject> ofMap(Json entries, Json map) {
        JsonObject grown = map.tree().getAsJsonObject().deepCopy();
        String last = map.keys().stream().reduce("a", (a, b) -> b);
        grown.add(next(last), another(entries, map.key(last)));
        return List.of(grown, new JsonObject());
    }

    /** Returns a further item of a list, which differs from the last in its texts and numbers. */
    private static JsonElement another(Json schema, Json last) {
        if (!last.exists()) {
            return sample(schema);
        } else if (last.tree() instanceof JsonObject item) {
            JsonObject other = item.deepCopy();
            item.keySet().stream()
                    .filter(key -> item.get(key).isJsonPrimitive()
                            && !schema.at("properties").key(key).has("enum"))
                    .forEach(key ->
                            other.add(key, another(schema.at("properties").key(key), last.key(key))));
            return other;
        }
        return others(schema, last).stream().findFirst().orElse(last.tree());
    }

    /** Keeps the form of a text, so that 1Gi becomes 2Gi and v1.4 becomes v1.5. */
    private static String next(String text) {
        Matcher number = LAST_NUMBER.matcher(text);
        return number.find() ? number.replaceFirst(String.valueOf(Long.parseLong(number.group()) + 1)) : text + "b";
    }

    private static Optional<BigDecimal> bound(Json schema, String which, int inwards) {
        boolean exclusive = schema.text("exclusiveM" + which.substring(1)).equals("true");
        return schema.has(which)
                ? Optional.of(new BigDecimal(schema.text(which)).add(BigDecimal.valueOf(exclusive ? inwards : 0)))
                : Optional.empty();
    }
}
