package dev.reckon.internal.webhook;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the versions of a CRD. Without a conversion, the server only relabels an object, and prunes it. */
public final class VersionFields {
    /**
     * One field in which two versions differ.
     *
     * @param loses whether a write through one of them would lose it. Otherwise only its limits or its default differ.
     */
    public record Mismatch(String first, String second, String field, boolean loses) {}

    private VersionFields() {}

    /** Compares each of some entries of {@code spec.versions} with the first. */
    public static List<Mismatch> mismatches(List<JsonElement> versions) {
        List<Mismatch> found = new ArrayList<>();
        for (JsonElement other : versions.stream().skip(1).toList()) {
            Map<String, JsonObject> first =
                    fields(Trees.object(versions.get(0), "schema", "openAPIV3Schema"), "", new TreeMap<>());
            Map<String, JsonObject> second =
                    fields(Trees.object(other, "schema", "openAPIV3Schema"), "", new TreeMap<>());
            Stream.concat(first.keySet().stream(), second.keySet().stream())
                    .distinct()
                    .sorted()
                    .filter(path -> !Trees.same(first.get(path), second.get(path)))
                    .forEach(path -> found.add(new Mismatch(
                            Trees.text(versions.get(0), "name"),
                            Trees.text(other, "name"),
                            path.replaceFirst("^\\.", ""),
                            !shape(first.get(path)).equals(shape(second.get(path))))));
        }
        return found;
    }

    private static String shape(@Nullable JsonObject field) {
        return field == null ? "" : Trees.text(field, "type") + field.has("x-kubernetes-preserve-unknown-fields");
    }

    private static Map<String, JsonObject> fields(JsonObject schema, String path, Map<String, JsonObject> into) {
        JsonObject own = new JsonObject();
        schema.asMap().forEach(own::add);
        own.keySet().removeAll(Set.of("properties", "items", "additionalProperties", "description"));
        into.put(path, own);
        Trees.object(schema, "properties")
                .asMap()
                .forEach((key, field) -> fields(Trees.object(field), path + "." + key, into));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> fields(Trees.object(schema, key), path + "[]", into));
        return into;
    }
}
