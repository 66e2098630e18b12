package dev.reckon.internal.codec;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads text that people wrote, as YAML or JSON. */
public final class Documents {
    private Documents() {}

    /** Reads one document. Anything but a mapping reads as an empty one. */
    public static JsonObject parse(String text) {
        List<JsonObject> documents = parseAll(text);
        if (documents.size() > 1) {
            throw new IllegalArgumentException("The text is not one YAML or JSON document, but " + documents.size()
                    + ". Give one, or use parseAll.");
        }
        return documents.isEmpty() ? new JsonObject() : documents.get(0);
    }

    /** Reads all documents but the empty ones. */
    public static List<JsonObject> parseAll(String text) {
        List<JsonObject> json = asJson(text);
        if (json != null) {
            return json;
        }
        List<JsonObject> documents = new ArrayList<>();
        try {
            KubectlYaml.read(text).forEach(document -> documents.add(Trees.object(Encoder.encode(document))));
            return documents;
        } catch (YAMLException e) {
            // The parser's own message quotes the text, which may be a Secret's.
            String where = e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? " near line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new IllegalArgumentException("The text is not one YAML or JSON document. Check it" + where + ".");
        }
    }

    /** As {@link #parseAll}, with the items of a {@code List} in its place. */
    public static List<JsonObject> parseObjects(String text) {
        return parseAll(text).stream().flatMap(Documents::items).toList();
    }

    public static boolean namesAKind(JsonObject document) {
        return !Trees.text(document, "apiVersion").isEmpty()
                && !Trees.text(document, "kind").isEmpty();
    }

    private static Stream<JsonObject> items(JsonObject document) {
        String kind = Trees.text(document, "kind");
        if (!kind.endsWith("List") || !(document.has("items") || kind.equals("List"))) {
            return Stream.of(document);
        }
        return Trees.array(document, "items").asList().stream()
                .map(Trees::object)
                .flatMap(item -> {
                    if (!item.has("kind")) {
                        // The items of a list of one kind may leave it out.
                        item.addProperty("kind", kind.substring(0, kind.length() - "List".length()));
                        item.addProperty("apiVersion", Trees.text(document, "apiVersion"));
                    }
                    return items(item);
                });
    }

    // Not all JSON is YAML to this parser: tabs and escaped slashes are not.
    private static @Nullable List<JsonObject> asJson(String text) {
        // kubectl also takes several objects in a row. A strict reader takes one, so each is read in its turn.
        List<JsonObject> documents = new ArrayList<>();
        try {
            for (String each : text.stripLeading().startsWith("{") ? topLevelObjects(text) : List.of(text)) {
                JsonReader reader = Trees.reader(each);
                reader.setStrictness(Strictness.STRICT);
                documents.add(Trees.object(JsonParser.parseReader(reader)));
                if (reader.peek() != JsonToken.END_DOCUMENT) {
                    return null;
                }
            }
            return documents;
        } catch (JsonParseException | IOException notJson) {
            return null;
        }
    }

    /** Cuts a text after each closing brace at the top level. */
    private static List<String> topLevelObjects(String text) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        int depth = 0;
        boolean quoted = false;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (quoted) {
                at += next == '\\' ? 1 : 0;
                quoted = next != '"';
            } else if (next == '}' && --depth == 0) {
                parts.add(text.substring(from, at + 1));
                from = at + 1;
            } else {
                quoted = next == '"';
                depth += next == '{' ? 1 : 0;
            }
        }
        return text.substring(from).isBlank() ? parts : List.of(text);
    }
}
