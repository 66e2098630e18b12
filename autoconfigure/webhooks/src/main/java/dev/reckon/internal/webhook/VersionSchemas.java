package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Trees;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a conversion has to know of its kind's CRD. Until that has been read, every version is taken to hold anything.
 */
public final class VersionSchemas {
    static final VersionSchemas UNKNOWN = new VersionSchemas(new JsonObject());

    private final Map<String, JsonObject> byApiVersion = new LinkedHashMap<>();
    private final Set<String> stored = new HashSet<>();

    public VersionSchemas(JsonObject crd) {
        String group = Trees.text(crd, "spec", "group") + "/";
        Trees.array(crd, "spec", "versions")
                .forEach(version -> byApiVersion.put(
                        group + Trees.text(version, "name"), Trees.object(version, "schema", "openAPIV3Schema")));
        Trees.array(crd, "status", "storedVersions").forEach(version -> stored.add(group + Trees.text(version)));
    }

    Set<String> apiVersions() {
        return byApiVersion.keySet();
    }

    /** Returns whether etcd may hold objects in a version, so that a conversion from it may be part of a read. */
    boolean mayBeStored(String apiVersion) {
        return stored.contains(apiVersion);
    }

    /** Returns a copy of an object with its version's defaults, as the server gives them to every whole object. */
    JsonObject withDefaults(JsonObject object) {
        JsonObject copy = object.deepCopy();
        addDefaults(copy, byApiVersion.getOrDefault(Trees.text(object, "apiVersion"), new JsonObject()));
        return copy;
    }

    /** Returns whether an object has every field that its version requires. One that has not cannot be a write. */
    boolean hasRequiredFields(JsonObject object) {
        return hasRequiredFields(object, byApiVersion.getOrDefault(Trees.text(object, "apiVersion"), new JsonObject()));
    }

    private static boolean hasRequiredFields(JsonElement value, JsonObject schema) {
        if (value instanceof JsonObject object) {
            return Trees.array(schema, "required").asList().stream().allMatch(key -> object.has(Trees.text(key)))
                    && object.entrySet().stream()
                            .allMatch(
                                    member -> hasRequiredFields(member.getValue(), schemaOf(member.getKey(), schema)));
        }
        return !(value instanceof JsonArray list)
                || list.asList().stream()
                        .allMatch(element -> hasRequiredFields(element, Trees.object(schema, "items")));
    }

    /** Returns an object under another version's name, with those fields that have the same place and type there. */
    JsonObject relabelled(JsonObject object, String apiVersion) {
        JsonObject copy = Trees.object(fitting(object, byApiVersion.getOrDefault(apiVersion, new JsonObject())));
        copy.addProperty("apiVersion", apiVersion);
        return copy;
    }

    private static void addDefaults(JsonElement value, JsonObject schema) {
        if (value instanceof JsonObject object) {
            Trees.object(schema, "properties").asMap().forEach((key, member) -> {
                JsonElement fallback = Trees.at(member, "default");
                if (fallback != null && !object.has(key)) {
                    object.add(key, fallback.deepCopy());
                }
            });
            object.asMap().forEach((key, member) -> addDefaults(member, schemaOf(key, schema)));
        } else if (value instanceof JsonArray list) {
            list.forEach(element -> addDefaults(element, Trees.object(schema, "items")));
        }
    }

    // The server prunes the fields that a version does not know, but fails on one of another type.
    private static @Nullable JsonElement fitting(JsonElement value, JsonObject schema) {
        String type = Trees.text(schema, "type");
        if (value instanceof JsonObject object && (type.isEmpty() || type.equals("object"))) {
            JsonObject copy = new JsonObject();
            object.asMap()
                    .forEach((key, member) ->
                            copy.asMap().compute(key, (same, none) -> fitting(member, schemaOf(key, schema))));
            return copy;
        } else if (value instanceof JsonArray list && (type.isEmpty() || type.equals("array"))) {
            JsonArray copy = new JsonArray();
            list.asList().stream()
                    .map(element -> fitting(element, Trees.object(schema, "items")))
                    .filter(Objects::nonNull)
                    .forEach(copy::add);
            return copy;
        }
        return value instanceof JsonPrimitive plain
                        && type.matches(
                                plain.isString() ? "|string" : plain.isBoolean() ? "|boolean" : "|integer|number")
                ? value
                : null;
    }

    private static JsonObject schemaOf(String key, JsonObject parent) {
        return parent.has("properties")
                ? Trees.object(parent, "properties", key)
                : Trees.object(parent, "additionalProperties");
    }
}
