package dev.reckon.testkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value, usually a Kubernetes object. Paths look like {@code spec.containers[0].image},
 * {@code status.conditions[type=Ready].message} and {@code data['index.html']}. A path that leads nowhere gives a value
 * that does not {@linkplain #exists() exist}, never an exception, so a condition can be polled before its fields are
 * there.
 */
public final class Json {
    static final Json MISSING = new Json(JsonNull.INSTANCE);
    private static final Pattern STEP =
            Pattern.compile("\\.?([^.\\[\\]]+)|\\['([^']*)']|\\[(\\d{1,9})]|\\[([^=\\]]+)=([^\\]]*)]");

    private final JsonElement tree;
    private final boolean secret;

    Json(JsonElement tree) {
        this(tree, false);
    }

    Json(JsonElement tree, boolean secret) {
        this.tree = tree;
        this.secret = secret;
    }

    /** Parses one JSON or YAML document. */
    public static Json parse(String text) {
        List<Json> documents = Documents.parse(text);
        if (documents.size() > 1) {
            throw new IllegalArgumentException("Expected one document, but there are " + documents.size());
        }
        return documents.isEmpty() ? MISSING : documents.get(0);
    }

    static Json of(Object mapsAndLists) {
        return new Json(Documents.GSON.toJsonTree(mapsAndLists));
    }

    /** The value at a path. */
    public Json at(String path) {
        Json value = this;
        Matcher step = STEP.matcher(path);
        for (int from = 0; from < path.length(); from = step.end()) {
            if (!step.region(from, path.length()).lookingAt()) {
                throw new IllegalArgumentException("Cannot read the path \"" + path + "\" from position " + from
                        + ". Its steps look like a.b, [0], [type=Ready] and ['key.with.dots'].");
            }
            value = value.follow(step);
        }
        return value;
    }

    /** Whether this is a value other than null. */
    public boolean exists() {
        return !tree.isJsonNull();
    }

    /** Whether there is a value other than null at a path. */
    public boolean has(String path) {
        return at(path).exists();
    }

    /** The string, number or boolean at a path, as text; JSON for anything bigger; empty if there is nothing. */
    public String text(String path) {
        Json value = at(path);
        return value.tree.isJsonPrimitive() ? value.tree.getAsString() : value.exists() ? value.toJson() : "";
    }

    /** The whole number at a path; 0 if there is nothing, as Kubernetes leaves zeros out. */
    public long number(String path) {
        Json value = at(path);
        if (value.exists() && !(value.tree instanceof JsonPrimitive primitive && primitive.isNumber())) {
            throw new IllegalArgumentException("The value at " + path + " is not a number. Read it with text(path).");
        }
        return value.exists() ? value.tree.getAsLong() : 0;
    }

    /** The elements of the array at a path; none if there is no array. */
    public List<Json> list(String path) {
        Json value = at(path);
        return value.tree.isJsonArray()
                ? value.tree.getAsJsonArray().asList().stream()
                        .map(item -> new Json(item, value.secret))
                        .toList()
                : List.of();
    }

    /** The entries of the object at a path, each as {@link #text}; none if there is no object. */
    public Map<String, String> map(String path) {
        Json value = at(path);
        Map<String, String> entries = new LinkedHashMap<>();
        value.keys().forEach(key -> entries.put(key, value.key(key).text("")));
        return entries;
    }

    /** {@code metadata.name}. */
    public String name() {
        return text("metadata.name");
    }

    /** {@code metadata.uid}. */
    public String uid() {
        return text("metadata.uid");
    }

    /** {@code metadata.resourceVersion}. */
    public String resourceVersion() {
        return text("metadata.resourceVersion");
    }

    /** The entry of {@code status.conditions} with this type. */
    public Json condition(String type) {
        return at("status.conditions[type=" + type + "]");
    }

    /** Whether {@code Ready} is {@code True}, and any {@code observedGeneration} is the current generation. */
    public boolean isReady() {
        long generation = number("metadata.generation");
        return condition("Ready").text("status").equals("True")
                && List.of("status.observedGeneration", "status.conditions[type=Ready].observedGeneration").stream()
                        .allMatch(path -> !has(path) || number(path) == generation);
    }

    /** This object as an official model, a {@code CustomResource} or an {@code Untyped}. */
    public <T> T as(Class<T> type) {
        return Typed.fromJson(this, type);
    }

    /** The exact JSON text, with the values of Secrets. */
    public String toJson() {
        return Documents.GSON.toJson(tree);
    }

    /** JSON for people: without {@code managedFields}, and with the values of Secrets hidden. */
    @Override
    public String toString() {
        return Documents.GSON.toJson(Redaction.of(tree, secret));
    }

    /** Whether the other is the same JSON value, whatever the order of its keys. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Json json && tree.equals(json.tree);
    }

    /** Agrees with {@link #equals}. */
    @Override
    public int hashCode() {
        // Gson hashes a parsed 1 and a built 1 differently, although they are equal.
        return keys().hashCode();
    }

    JsonElement tree() {
        return tree;
    }

    Set<String> keys() {
        return tree.isJsonObject() ? tree.getAsJsonObject().keySet() : Set.of();
    }

    Json key(String key) {
        return tree instanceof JsonObject object && object.has(key)
                ? new Json(object.get(key), secret || (Redaction.isSecret(object) && Redaction.holdsValues(key)))
                : MISSING;
    }

    private Json follow(Matcher step) {
        if (step.group(1) != null || step.group(2) != null) {
            return key(step.group(1) != null ? step.group(1) : step.group(2));
        }
        List<Json> items = list("");
        if (step.group(3) != null) {
            int index = Integer.parseInt(step.group(3));
            return index < items.size() ? items.get(index) : MISSING;
        }
        return items.stream()
                .filter(item -> item.text(step.group(4)).equals(step.group(5)))
                .findFirst()
                .orElse(MISSING);
    }
}
