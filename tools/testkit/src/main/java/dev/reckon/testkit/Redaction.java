package dev.reckon.testkit;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Set;

/** Makes a copy of JSON that is fit for a log. */
final class Redaction {
    static final String HIDDEN = "(hidden)";
    private static final Set<JsonElement> SECRET_KINDS =
            Set.of(new JsonPrimitive("Secret"), new JsonPrimitive("SecretList"), new JsonPrimitive("TokenRequest"));
    private static final Set<String> HARMLESS = Set.of(
            "apiVersion",
            "kind",
            "type",
            "name",
            "generateName",
            "namespace",
            "uid",
            "resourceVersion",
            "labels",
            "finalizers",
            "ownerReferences",
            "creationTimestamp",
            "deletionTimestamp",
            "code",
            "reason");

    private Redaction() {}

    static boolean isSecret(JsonObject object) {
        return object.get("kind") instanceof JsonPrimitive kind && SECRET_KINDS.contains(kind);
    }

    /** Annotations count, because kubectl keeps a copy of the whole object in one. */
    static boolean holdsValues(String key) {
        return !HARMLESS.contains(key);
    }

    static JsonElement of(JsonElement tree, boolean secret) {
        if (tree instanceof JsonObject object) {
            // A harmless key is trusted only where Kubernetes puts it: a Secret may have a value called "name".
            boolean whole = isSecret(object);
            JsonObject copy = new JsonObject();
            object.asMap().forEach((key, value) -> {
                if (whole && key.equals("metadata") && value instanceof JsonObject metadata) {
                    copy.add(key, metadata(metadata));
                } else if (!key.equals("managedFields")) {
                    copy.add(key, of(value, secret || (whole && holdsValues(key))));
                }
            });
            return copy;
        }
        if (tree instanceof JsonArray array) {
            JsonArray copy = new JsonArray();
            array.forEach(item -> copy.add(of(item, secret)));
            return copy;
        }
        return secret && !tree.isJsonNull() ? new JsonPrimitive(HIDDEN) : tree;
    }

    private static JsonObject metadata(JsonObject metadata) {
        JsonObject copy = new JsonObject();
        metadata.asMap().forEach((key, value) -> copy.add(key, of(value, holdsValues(key))));
        copy.remove("managedFields");
        return copy;
    }
}
