package dev.reckon.internal.webhook;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.spec.WebhookSpec;
import dev.reckon.webhook.Converter;
import io.kubernetes.client.common.KubernetesObject;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts the objects of one kind between its versions, through the hub, and loses nothing on the way. */
public final class Conversion {

    private static final Logger LOG = LoggerFactory.getLogger(Conversion.class);

    private record Spoke(WebhookSpec spec, Converter<KubernetesObject, KubernetesObject> converter) {}

    // A version with no converter is the hub, or has the hub's fields.
    private final Map<String, Spoke> spokes = new HashMap<>();

    @SuppressWarnings("unchecked") // The spec took both types from this very converter.
    public Conversion add(WebhookSpec spec, Object converter) {
        spokes.put(
                spec.kind().apiVersion(), new Spoke(spec, (Converter<KubernetesObject, KubernetesObject>) converter));
        return this;
    }

    JsonObject convert(JsonObject object, String apiVersion) {
        String from = Trees.text(object, "apiVersion");
        if (from.equals(apiVersion)) {
            return object;
        }
        JsonObject metadata = Trees.object(object, "metadata").deepCopy();
        JsonObject remainders = remainders(metadata);
        JsonObject converted = plainly(object, apiVersion);
        JsonObject back = null;
        JsonObject remainder = Trees.object(remainders.remove(apiVersion));
        if (!remainder.isEmpty()) {
            try {
                JsonObject restored = Remainder.restore(converted, remainder);
                // The resource's author can write the annotation, and must not reach these through it.
                restored.add("apiVersion", converted.get("apiVersion"));
                carryOver(converted, restored);
                back = plainly(restored, from);
                converted = restored;
            } catch (RuntimeException edited) {
                LOG.debug(
                        "The conversion annotation is ignored, as it makes an object that cannot be converted back.",
                        edited);
            }
        }
        JsonObject lost = Remainder.of(object, back != null ? back : plainly(converted, from));
        remainders.asMap().compute(from, (same, stale) -> lost.isEmpty() ? null : lost);
        JsonObject annotations = Trees.ensure(metadata, "annotations");
        annotations
                .asMap()
                .compute(
                        Marks.CONVERSION,
                        (same, stale) -> remainders.isEmpty() ? null : new JsonPrimitive(remainders.toString()));
        if (annotations.isEmpty()) {
            metadata.remove("annotations");
        }
        converted.add("metadata", metadata);
        return converted;
    }

    /** Converts with the user's code alone, and no annotation. */
    public JsonObject plainly(JsonObject object, String apiVersion) {
        Spoke source = spokes.get(Trees.text(object, "apiVersion"));
        Spoke target = spokes.get(apiVersion);
        JsonObject hub = source == null ? object : step(object, source.spec().subject(), source.converter()::toHub);
        JsonObject converted =
                (target == null ? hub : step(hub, target.spec().hub(), target.converter()::fromHub)).deepCopy();
        converted.addProperty("apiVersion", apiVersion);
        return converted;
    }

    private static JsonObject step(
            JsonObject object, Class<? extends KubernetesObject> type, UnaryOperator<KubernetesObject> function) {
        KubernetesObject decoded = Codec.decode(
                Trees.bytes(object), type, Trees.text(object, "kind") + " " + Trees.text(object, "metadata", "name"));
        JsonObject converted = Codec.encode(requireNonNull(function.apply(decoded), "The converter returned null."));
        carryOver(object, converted);
        return converted;
    }

    /** Gives a converted object the parts that are the same in every version. */
    private static void carryOver(JsonObject object, JsonObject converted) {
        converted.add("kind", object.get("kind"));
        converted.add("metadata", Trees.object(object, "metadata"));
        if (object.get("status") instanceof JsonObject status) {
            converted.asMap().putIfAbsent("status", status.deepCopy());
            Marks.STATUS_FIELDS.forEach(field ->
                    Trees.ensure(converted, "status").asMap().compute(field, (same, other) -> status.get(field)));
        } else {
            converted.remove("status");
        }
    }

    private static JsonObject remainders(JsonObject metadata) {
        try {
            return Trees.object(Trees.parse(Trees.text(metadata, "annotations", Marks.CONVERSION)));
        } catch (JsonParseException | UnfitObjectException edited) {
            // A failure here would keep the whole kind from being listed.
            return new JsonObject();
        }
    }
}
