package dev.reckon.internal.crds;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.List;

/** Joins two definitions of a kind, so that the server drops nothing from an object that either would keep. */
final class SchemaUnion {
    private static final String OPEN = "x-kubernetes-preserve-unknown-fields";
    private static final String EACH = "additionalProperties";

    private SchemaUnion() {}

    /** Returns the versions of the first, with the versions and fields that only the second has. */
    static JsonArray of(JsonArray first, JsonArray second) {
        JsonArray all = first.deepCopy();
        for (JsonElement other : second) {
            all.asList().stream()
                    .filter(version -> Trees.text(version, "name").equals(Trees.text(other, "name")))
                    .findFirst()
                    .ifPresentOrElse(
                            version -> add(
                                    Trees.object(version, "schema", "openAPIV3Schema"),
                                    Trees.object(other, "schema", "openAPIV3Schema")),
                            () -> {
                                JsonObject copy = Trees.object(other).deepCopy();
                                copy.addProperty("storage", false);
                                all.add(copy);
                            });
        }
        return all;
    }

    /** Gives each of some versions the fields of all. */
    static void level(List<JsonElement> versions) {
        for (JsonElement version : versions) {
            versions.stream()
                    .filter(other -> !other.equals(version))
                    .forEach(other -> add(
                            Trees.object(version, "schema", "openAPIV3Schema"),
                            Trees.object(other, "schema", "openAPIV3Schema")));
        }
    }

    private static void openAll(JsonObject schema) {
        if (schema.has("items") || schema.has(EACH)) {
            openAll(Trees.object(schema, schema.has(EACH) ? EACH : "items"));
        } else if (Trees.text(schema, "type").equals("object")) {
            schema.addProperty(OPEN, true);
            Trees.object(schema, "properties").asMap().values().forEach(field -> openAll(Trees.object(field)));
        }
    }

    private static void add(JsonObject schema, JsonObject other) {
        if (!Trees.text(schema, "type").equals(Trees.text(other, "type"))) {
            return;
        } else if (schema.has("items")) {
            add(Trees.object(schema, "items"), Trees.object(other, "items"));
        } else if (schema.has(EACH)) {
            add(Trees.object(schema, EACH), Trees.object(other, EACH));
        } else {
            boolean open = schema.has(OPEN);
            if (other.has(OPEN) || other.has(EACH)) {
                // The server prunes again inside each field that is named.
                Trees.object(schema, "properties").asMap().forEach((key, field) -> {
                    if (Trees.at(other, "properties", key) == null && !key.equals("metadata")) {
                        if (other.has(OPEN)) {
                            openAll(Trees.object(field));
                        } else {
                            add(Trees.object(field), Trees.object(other, EACH));
                        }
                    }
                });
            }
            Trees.object(other, "properties").asMap().forEach((key, field) -> {
                if (Trees.at(schema, "properties", key) != null) {
                    add(Trees.object(schema, "properties", key), Trees.object(field));
                } else if (!open) {
                    Trees.ensure(schema, "properties").add(key, field.deepCopy());
                }
            });
            if (other.has(EACH) || other.has(OPEN)) {
                schema.addProperty(OPEN, true);
            }
        }
    }
}
