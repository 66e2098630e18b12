package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.CustomResource;
import dev.reckon.internal.codec.JsonTypes.Property;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.lang.reflect.Field;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns an object into a tree with only what was set. Generated models start every list and map as an empty one, and an
 * apply that sent those would claim and erase others' fields. So an empty collection in a class's field counts as
 * unset, while one in a record, a Kotlin class, a map or a list stays, as do empty objects and nulls in maps.
 */
final class Encoder {
    // MicroTime fields take exactly six digits, and Time fields accept them too.
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSXXX");

    private interface Strategy {
        JsonElement encode(Object value, int depth);
    }

    // Chosen once for each class.
    private static final ClassValue<Strategy> STRATEGIES = new ClassValue<>() {
        @Override
        protected Strategy computeValue(Class<?> type) {
            return strategy(type);
        }
    };

    private Encoder() {}

    static JsonElement encode(@Nullable Object value) {
        return encode(value, 0);
    }

    private static JsonElement encode(@Nullable Object value, int depth) {
        if (depth > Trees.MAX_DEPTH) {
            throw Trees.tooDeep();
        }
        return value == null
                ? JsonNull.INSTANCE
                : STRATEGIES.get(value.getClass()).encode(value, depth);
    }

    private static Strategy strategy(Class<?> type) {
        Field others = OtherFieldsAdapter.fieldOf(type);
        return switch (JsonTypes.shape(type)) {
            case STRING -> (value, depth) -> new JsonPrimitive((String) value);
            case BOOLEAN -> (value, depth) -> new JsonPrimitive((Boolean) value);
            case NUMBER -> (value, depth) -> number((Number) value);
            case MAP -> (value, depth) -> map((Map<?, ?>) value, depth);
            case LIST -> (value, depth) -> list((Collection<?>) value, depth);
            case ARRAY, BUILT_IN, ADAPTED -> (value, depth) -> Codec.GSON.toJsonTree(value);
            case FIELDS -> others == null ? fieldsOf(type) : (value, depth) -> withOtherFields(value, others, depth);
        };
    }

    private static JsonObject withOtherFields(Object owner, Field others, int depth) {
        JsonObject object = encode(read(others, owner), depth).getAsJsonObject();
        for (Property property : JsonTypes.properties(others.getDeclaringClass())) {
            object.add(property.name(), encode(read(property.field(), owner), depth + 1));
        }
        return object;
    }

    private static JsonElement number(Number number) {
        if (!Double.isFinite(number.doubleValue())) {
            throw new UnfitObjectException("JSON has no number for " + number + ". Leave the field null instead.");
        }
        return new JsonPrimitive(number);
    }

    private static JsonElement map(Map<?, ?> map, int depth) {
        JsonObject object = new JsonObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            object.add(encode(entry.getKey(), depth).getAsString(), encode(entry.getValue(), depth + 1));
        }
        return object;
    }

    private static JsonElement list(Collection<?> elements, int depth) {
        JsonArray array = new JsonArray(elements.size());
        for (Object element : elements) {
            array.add(encode(element, depth + 1));
        }
        return array;
    }

    private static Strategy fieldsOf(Class<?> type) {
        boolean explicit =
                type.isRecord() || CustomResource.class.isAssignableFrom(type) || KotlinDefaults.isKotlin(type);
        return (value, depth) -> fields(value, explicit, depth);
    }

    private static JsonObject fields(Object owner, boolean explicit, int depth) {
        JsonObject object = new JsonObject();
        for (Property property : JsonTypes.properties(owner.getClass())) {
            Object value = read(property.field(), owner);
            if (owner instanceof V1ObjectMeta && property.name().equals("managedFields")) {
                continue;
            }
            if (value instanceof OffsetDateTime time && !explicit) {
                // The times in metadata are in whole seconds.
                boolean plain = owner instanceof V1ObjectMeta && time.getNano() == 0;
                object.addProperty(
                        property.name(),
                        plain
                                ? time.toInstant()
                                        .truncatedTo(ChronoUnit.SECONDS)
                                        .toString()
                                : MICROSECONDS.format(time));
            } else if (value != null && (explicit || !isEmpty(value))) {
                JsonElement encoded = encode(value, depth + 1);
                object.add(property.name(), property.goDuration() ? Durations.inGoForm(encoded) : encoded);
            }
        }
        return object;
    }

    private static boolean isEmpty(Object value) {
        return value instanceof Map<?, ?> map ? map.isEmpty() : value instanceof Collection<?> list && list.isEmpty();
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            Object value = field.get(owner);
            // In a field of type Object, an empty map was put there on purpose: "subresources: {status: {}}".
            return value != null && field.getType() == Object.class && isEmpty(value) ? encode(value) : value;
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.getName(), e);
        }
    }
}
