package dev.reckon.testing;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random objects that a CRD's schema allows, CEL rules aside, and smaller ones like them. */
final class RandomObjects {
    private static final List<String> WORDS = List.of("a", "B", "1", "10", "*", "x-y", "1,2", "a/b", "é", "5m", "1Gi");

    private final Random random;

    RandomObjects(long seed) {
        random = new Random(seed);
    }

    /** Returns null if it finds no text for a pattern. */
    @Nullable
    JsonElement of(JsonObject schema) {
        if (schema.has("enum")) {
            return oneOf(Trees.array(schema, "enum").asList());
        }
        return switch (Trees.text(schema, "type")) {
            case "object" -> object(schema);
            case "array" -> list(schema);
            case "boolean" -> new JsonPrimitive(random.nextBoolean());
            case "integer", "number" -> {
                long least = Trees.number(schema, Math.min(-3, Trees.number(schema, 0, "maximum") - 3), "minimum")
                        + (schema.has("exclusiveMinimum") ? 1 : 0);
                long most = Trees.number(schema, least + 1000, "maximum") - (schema.has("exclusiveMaximum") ? 1 : 0);
                yield new JsonPrimitive(
                        least >= most ? least : random.nextLong(least, Math.min(most, least + 1000) + 1));
            }
            default -> text(schema);
        };
    }

    /** Returns the values that have one optional field or element less. */
    static List<JsonElement> smaller(JsonElement value, JsonObject schema) {
        List<JsonElement> smaller = new ArrayList<>();
        if (value instanceof JsonObject object) {
            for (String key : object.keySet()) {
                JsonObject member = schema.has("properties")
                        ? Trees.object(schema, "properties", key)
                        : Trees.object(schema, "additionalProperties");
                if (!isAlwaysThere(schema, key)) {
                    smaller.add(with(object, key, null));
                }
                smaller(object.get(key), member).forEach(less -> smaller.add(with(object, key, less)));
            }
        } else if (value instanceof JsonArray list) {
            for (int i = 0; i < list.size(); i++) {
                JsonArray shorter = list.deepCopy();
                shorter.remove(i);
                if (shorter.size() >= Trees.number(schema, 0, "minItems")) {
                    smaller.add(shorter);
                }
                for (JsonElement less : smaller(list.get(i), Trees.object(schema, "items"))) {
                    JsonArray copy = list.deepCopy();
                    copy.set(i, less);
                    smaller.add(copy);
                }
            }
        }
        return smaller;
    }

    private JsonObject object(JsonObject schema) {
        JsonObject object = new JsonObject();
        Trees.object(schema, "properties").asMap().forEach((key, member) -> {
            JsonElement value = isAlwaysThere(schema, key) || random.nextInt(3) > 0 ? of(Trees.object(member)) : null;
            object.asMap().compute(key, (same, none) -> value != null ? value : Trees.at(member, "default"));
        });
        if (schema.get("additionalProperties") instanceof JsonObject values
                && !schema.has("x-kubernetes-validations")) {
            IntStream.range(0, random.nextInt(3))
                    .forEach(i -> object.asMap().compute("key" + i, (same, none) -> of(values)));
        }
        return object;
    }

    private JsonArray list(JsonObject schema) {
        JsonArray list = new JsonArray();
        long size = Math.min(
                Trees.number(schema, 0, "minItems") + random.nextInt(4),
                Trees.number(schema, Long.MAX_VALUE, "maxItems"));
        LongStream.range(0, size)
                .mapToObj(i -> of(Trees.object(schema, "items")))
                .filter(Objects::nonNull)
                .distinct()
                .forEach(list::add);
        return list;
    }

    private @Nullable JsonElement text(JsonObject schema) {
        String fixed = Map.of(
                        "date-time",
                        "2030-01-31T12:00:00Z",
                        "date",
                        "2030-01-31",
                        "byte",
                        "aGk=",
                        "uuid",
                        "123e4567-e89b-12d3-a456-426614174000")
                .get(Trees.text(schema, "format"));
        Pattern pattern = Pattern.compile(
                Trees.text(schema, "pattern").replace("(?P<", "(?<").replaceAll("\\[:\\w+:]", "a"));
        return Stream.generate(() -> fixed != null
                        ? fixed
                        : Stream.generate(() -> oneOf(WORDS))
                                .limit(random.nextInt(7))
                                .collect(Collectors.joining(random.nextBoolean() ? " " : "")))
                .limit(500)
                .filter(text -> pattern.matcher(text).find()
                        && text.length() >= Trees.number(schema, 0, "minLength")
                        && text.length() <= Trees.number(schema, Long.MAX_VALUE, "maxLength"))
                .findFirst()
                .map(JsonPrimitive::new)
                .orElse(null);
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static boolean isAlwaysThere(JsonObject schema, String key) {
        return Trees.array(schema, "required").contains(new JsonPrimitive(key))
                || Trees.at(schema, "properties", key, "default") != null;
    }

    private static JsonObject with(JsonObject object, String key, @Nullable JsonElement value) {
        JsonObject copy = object.deepCopy();
        copy.asMap().compute(key, (same, old) -> value);
        return copy;
    }
}
