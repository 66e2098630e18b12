package dev.reckon.internal.codec;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubernetes.client.common.KubernetesObject;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Which Java object each part of some JSON trees was encoded from. An item of a list that is the same object after an
 * edit is known to be the same item, however it has moved or changed.
 */
public final class Instances {
    private final IdentityHashMap<JsonElement, Object> sources = new IdentityHashMap<>(8);

    /** Encodes a resource, and notes where its parts came from. */
    public JsonObject encode(KubernetesObject resource) {
        JsonObject json = Codec.encode(resource);
        // The classes of the metadata lack no field.
        ObjectGraph.walk(resource, json, Set.of("metadata"), (part, encoded, replace) -> {
            if (encoded != null) {
                sources.put(encoded, part);
            }
            return true;
        });
        return json;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean areOne(JsonElement before, JsonElement after) {
        Object source = sources.get(before);
        return source != null && source == sources.get(after);
    }
}
