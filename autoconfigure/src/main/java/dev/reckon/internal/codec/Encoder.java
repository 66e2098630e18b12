package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.annotations.JsonAdapter;
import com.google.gson.annotations.SerializedName;
import dev.reckon.CustomResource;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns an object into a tree with only what was set. Generated models start every list and map as an empty one, and an
 * apply that sent those would claim and erase others' fields. So an empty collection in a class's field counts as
 * unset, while one in a record, a map or a list stays, as do empty objects and nulls in maps.
 */
final class Encoder {
    // MicroTime fields take exactly six digits, and Time fields accept them too.
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSXXX");

    record Property(String name, Field field) {}

    private static final ClassValue<List<Property>> PROPERTIES = new ClassValue<>() {
        @Override
        protected List<Property> computeValue(Class<?> type) {
            return properties(type);
        }
    };

    private interface Strategy {
        JsonElement encode(Object value, int depth);
    }

    // Chosen once for each class. As one method of many branches, this was the JIT compiler's dearest job.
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
        if (type == String.class) {
            return (value, depth) -> new JsonPrimitive((String) value);
        } else if (type == Boolean.class) {
            return (value, depth) -> new JsonPrimitive((Boolean) value);
        } else if (Number.class.isAssignableFrom(type)) {
            return (value, depth) -> number((Number) value);
        } else if (Map.class.isAssignableFrom(type)) {
            return (value, depth) -> map((Map<?, ?>) value, depth);
        } else if (Collection.class.isAssignableFrom(type)) {
            return (value, depth) -> list((Collection<?>) value, depth);
        }
        Field others = OtherFieldsAdapter.fieldOf(type);
        if (others != null) {
            List<Property> known = properties(others.getDeclaringClass());
            return (value, depth) -> {
                JsonObject object = encode(read(others, value), depth).getAsJsonObject();
                known.forEach(property ->
                        object.add(property.name(), encode(read(property.field(), value), depth + 1)));
                return object;
            };
        }
        boolean hasAdapter = type.isArray()
                || Enum.class.isAssignableFrom(type)
                || type.isAnnotationPresent(JsonAdapter.class)
                || JsonElement.class.isAssignableFrom(type)
                || type.getName().startsWith("java.");
        return hasAdapter ? (value, depth) -> Codec.GSON.toJsonTree(value) : Encoder::fields;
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

    private static JsonObject fields(Object owner, int depth) {
        boolean explicit = owner instanceof Record || owner instanceof CustomResource;
        JsonObject object = new JsonObject();
        for (Property property : PROPERTIES.get(owner.getClass())) {
            Object value = read(property.field(), owner);
            if (value instanceof OffsetDateTime time && !explicit) {
                // Every object has a creation time, which is in whole seconds.
                boolean plain = owner instanceof V1ObjectMeta && time.getNano() == 0;
                object.addProperty(
                        property.name(), plain ? Times.inSeconds(time.toInstant()) : MICROSECONDS.format(time));
            } else if (value != null && (explicit || !isEmpty(value))) {
                object.add(property.name(), encode(value, depth + 1));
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

    static List<Property> properties(Class<?> type) {
        List<Property> properties = new ArrayList<>();
        for (Class<?> level = type; level != Object.class && level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                boolean serverOwned =
                        level == V1ObjectMeta.class && field.getName().equals("managedFields");
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                        && !field.isSynthetic()
                        && !serverOwned) {
                    SerializedName renamed = field.getAnnotation(SerializedName.class);
                    field.setAccessible(true);
                    properties.add(new Property(renamed == null ? field.getName() : renamed.value(), field));
                }
            }
        }
        return List.copyOf(properties);
    }
}
