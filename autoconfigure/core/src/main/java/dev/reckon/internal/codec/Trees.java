package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import java.io.StringReader;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Forgiving access to Gson trees: a member that is absent or of another type reads as empty. */
public final class Trees {
    /** How deep an object may nest. It bounds every recursion over a tree. */
    public static final int MAX_DEPTH = 200;

    // Gson leaves these as they are, and YAML refuses them or takes them for line breaks.
    private static final Pattern SPECIAL_IN_YAML = Pattern.compile("[\\x7f-\\x9f\\ufeff\\ufffe\\uffff]");

    private Trees() {}

    /**
     * Parses JSON.
     *
     * @throws JsonParseException if it is malformed
     * @throws UnfitObjectException if it is nested too deep
     */
    public static JsonElement parse(String json) {
        try {
            return JsonParser.parseReader(reader(json));
        } catch (JsonParseException e) {
            throw unreadable(json.getBytes(UTF_8));
        }
    }

    static JsonReader reader(String json) {
        JsonReader reader = new JsonReader(new StringReader(json));
        reader.setNestingLimit(MAX_DEPTH);
        return reader;
    }

    /** Says why Gson gave up. It throws the same for both causes, with a message that may quote a Secret. */
    static RuntimeException unreadable(byte[] json) {
        return Span.of(json).depth() > MAX_DEPTH ? tooDeep() : Span.malformed();
    }

    static UnfitObjectException tooDeep() {
        return new UnfitObjectException("The object is nested more than " + MAX_DEPTH + " levels deep. Flatten it.");
    }

    public static @Nullable JsonElement at(@Nullable JsonElement root, String... path) {
        JsonElement value = root;
        for (String key : path) {
            value = value instanceof JsonObject object ? object.get(key) : null;
        }
        return value instanceof JsonNull ? null : value;
    }

    public static JsonObject object(@Nullable JsonElement root, String... path) {
        return at(root, path) instanceof JsonObject object ? object : new JsonObject();
    }

    public static JsonArray array(@Nullable JsonElement root, String... path) {
        return at(root, path) instanceof JsonArray array ? array : new JsonArray();
    }

    public static String text(@Nullable JsonElement root, String... path) {
        return at(root, path) instanceof JsonPrimitive value ? value.getAsString() : "";
    }

    /** Returns the texts in a list. */
    public static Set<String> texts(@Nullable JsonElement root, String... path) {
        Set<String> texts = new TreeSet<>();
        array(root, path).forEach(each -> texts.add(text(each)));
        return texts;
    }

    public static long number(@Nullable JsonElement root, long otherwise, String... path) {
        return at(root, path) instanceof JsonPrimitive value && value.isNumber() ? value.getAsLong() : otherwise;
    }

    /** Returns the object under a path, adding whatever is missing on the way. */
    public static JsonObject ensure(JsonObject root, String... path) {
        JsonObject parent = root;
        for (String key : path) {
            if (!(parent.get(key) instanceof JsonObject)) {
                parent.add(key, new JsonObject());
            }
            parent = parent.getAsJsonObject(key);
        }
        return parent;
    }

    public static JsonArray strings(Collection<String> values) {
        JsonArray array = new JsonArray();
        values.forEach(array::add);
        return array;
    }

    /** Builds an object from alternating keys and string values. */
    public static JsonObject of(String... keysAndValues) {
        JsonObject object = new JsonObject();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.addProperty(keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    /** Compares by value. Gson's own test turns parsed numbers into doubles, which confuses large integers. */
    public static boolean same(@Nullable JsonElement left, @Nullable JsonElement right) {
        if (left instanceof JsonObject a && right instanceof JsonObject b) {
            for (Map.Entry<String, JsonElement> member : a.entrySet()) {
                if (!same(member.getValue(), b.get(member.getKey()))) {
                    return false;
                }
            }
            return a.size() == b.size();
        }
        if (left instanceof JsonArray a && right instanceof JsonArray b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)));
        }
        if (left instanceof JsonPrimitive a && right instanceof JsonPrimitive b && a.isNumber() && b.isNumber()) {
            return a.getAsBigDecimal().compareTo(b.getAsBigDecimal()) == 0;
        }
        return Objects.equals(left, right);
    }

    /**
     * Returns compact JSON, nulls included, since a null in a patch removes a field. It is also safe as YAML, which is
     * how the server reads an apply.
     */
    public static byte[] bytes(JsonElement tree) {
        return SPECIAL_IN_YAML
                .matcher(tree.toString())
                .replaceAll(special ->
                        "\\\\u" + HexFormat.of().toHexDigits(special.group().charAt(0)))
                .getBytes(UTF_8);
    }

    /** Builds an object with one member. */
    public static JsonObject holding(String key, JsonElement value) {
        JsonObject object = new JsonObject();
        object.add(key, value);
        return object;
    }
}
