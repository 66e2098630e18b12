package dev.reckon.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Marks;
import dev.reckon.webhook.Converter;
import io.kubernetes.client.common.KubernetesObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Converts the objects of one kind between its versions, through the hub, and loses nothing on the way. */
public final class Conversion {
    private static final Logger LOG = LoggerFactory.getLogger(Conversion.class);
    // The server's limit for all annotations of an object. It fails a whole list if a conversion exceeds it.
    private static final int ANNOTATIONS_LIMIT = 256 * 1024;

    private record Spoke(WebhookSpec spec, Converter<KubernetesObject, KubernetesObject> converter) {}

    // A version with no converter is the hub, or has the hub's fields.
    private final Map<String, Spoke> spokes = new HashMap<>();
    private final Supplier<VersionSchemas> schemas;

    public Conversion(Supplier<VersionSchemas> schemas) {
        this.schemas = schemas;
    }

    @SuppressWarnings("unchecked") // The spec took both types from this very converter.
    public Conversion add(WebhookSpec spec, Object converter) {
        spokes.put(
                spec.kind().apiVersion(), new Spoke(spec, (Converter<KubernetesObject, KubernetesObject>) converter));
        return this;
    }

    /**
     * Converts an object for the API server, which does not say what for. Only a write may fail here. An object that is
     * read must not, or its whole kind could not be listed: it comes out with the fields that both versions share, and
     * is marked so that it is neither reconciled nor written back.
     */
    public JsonObject forServer(JsonObject object, String apiVersion) {
        VersionSchemas known = schemas.get();
        // To work out who owns which field, the server also converts parts of objects, which it gives no defaults.
        JsonObject defaulted = known.withDefaults(object);
        try {
            return convert(defaulted, apiVersion);
        } catch (RuntimeException | StackOverflowError failure) {
            boolean whole = object.has("spec") && known.hasRequiredFields(defaulted);
            if ((whole || remainders(object).has(Marks.UNCONVERTED))
                    && !known.mayBeStored(Trees.text(object, "apiVersion"))) {
                throw failure;
            }
            LOG.atLevel(whole ? Level.ERROR : Level.DEBUG)
                    .setCause(failure)
                    .log("Cannot convert {} to {}. It is served there in part.", subject(object), apiVersion);
            JsonObject shared = known.relabelled(object, apiVersion);
            carryOver(object, shared);
            if (object.has("spec")) {
                JsonObject metadata =
                        withRemainders(object, Trees.of(Marks.UNCONVERTED, Trees.text(object, "apiVersion")));
                shared.add("metadata", metadata);
                if (annotationBytes(metadata) > ANNOTATIONS_LIMIT) {
                    Trees.object(metadata, "annotations").keySet().retainAll(Set.of(Marks.CONVERSION));
                }
            }
            return shared;
        }
    }

    /** Throws {@link TerminalException} if some version could not hold an object that is about to be stored. */
    void requireRoom(JsonObject object) {
        for (String apiVersion : schemas.get().apiVersions()) {
            try {
                convert(object, apiVersion);
            } catch (TooLarge refusal) {
                throw refusal;
            } catch (RuntimeException other) {
                LOG.debug("The conversion itself will report this.", other);
            }
        }
    }

    JsonObject convert(JsonObject object, String apiVersion) {
        String from = Trees.text(object, "apiVersion");
        if (from.equals(apiVersion)) {
            return object;
        }
        JsonObject remainders = remainders(object);
        if (remainders.has(Marks.UNCONVERTED) && !schemas.get().mayBeStored(from)) {
            throw new TerminalException(subject(object) + " was read in " + from
                    + " with fields missing, so writing it back would lose them.");
        }
        remainders.remove(Marks.UNCONVERTED);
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
        JsonObject metadata = withRemainders(object, remainders);
        if (!remainders.isEmpty() && annotationBytes(metadata) > ANNOTATIONS_LIMIT) {
            throw new TooLarge(
                    "What " + apiVersion + " cannot hold of " + subject(object)
                            + " is kept in an annotation, and all annotations together may take only 256 KB. Make those fields smaller.");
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

    static String subject(JsonElement object) {
        return Trees.text(object, "kind") + " "
                + new Ref(Trees.text(object, "metadata", "namespace"), Trees.text(object, "metadata", "name"));
    }

    private static JsonObject step(
            JsonObject object, Class<? extends KubernetesObject> type, UnaryOperator<KubernetesObject> function) {
        KubernetesObject decoded = Codec.decode(Trees.bytes(object), type, subject(object));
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

    private static JsonObject remainders(JsonObject object) {
        try {
            return Trees.object(Trees.parse(Trees.text(object, "metadata", "annotations", Marks.CONVERSION)));
        } catch (JsonParseException | UnfitObjectException edited) {
            // A failure here would keep the whole kind from being listed.
            return new JsonObject();
        }
    }

    /** Returns a copy of an object's metadata with another value in the annotation. */
    private static JsonObject withRemainders(JsonObject object, JsonObject remainders) {
        JsonObject metadata = Trees.object(object, "metadata").deepCopy();
        JsonObject annotations = Trees.ensure(metadata, "annotations");
        annotations
                .asMap()
                .compute(
                        Marks.CONVERSION,
                        (same, stale) -> remainders.isEmpty() ? null : new JsonPrimitive(remainders.toString()));
        if (annotations.isEmpty()) {
            metadata.remove("annotations");
        }
        return metadata;
    }

    private static int annotationBytes(JsonObject metadata) {
        return Trees.object(metadata, "annotations").entrySet().stream()
                .mapToInt(each ->
                        each.getKey().length() + Trees.text(each.getValue()).getBytes(UTF_8).length)
                .sum();
    }

    private static final class TooLarge extends TerminalException {
        private static final long serialVersionUID = 1L;

        TooLarge(String message) {
            super(message);
        }
    }
}
