package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Walks the Java objects that a resource is made of, side by side with its JSON. */
public final class ObjectGraph {
    /** Sees each map, collection and object with fields. */
    @FunctionalInterface
    public interface Visitor {
        /**
         * Returns whether to go on into the part.
         *
         * @param json what it was encoded as; null if it was left out
         * @param replace puts something else in its place in the JSON, or with null, nothing
         */
        boolean visit(Object part, @Nullable JsonElement json, Consumer<@Nullable JsonElement> replace);
    }

    private ObjectGraph() {}

    /** Visits the parts of an object, except for those under some of its own keys. */
    public static void walk(Object root, JsonObject json, Set<String> except, Visitor visitor) {
        enter(root, json, except, visitor, 0);
    }

    private static void enter(
            Object owner, @Nullable JsonElement json, Set<String> except, Visitor visitor, int depth) {
        if (depth > Trees.MAX_DEPTH) {
            throw Trees.tooDeep();
        }
        if (owner instanceof Collection<?> elements) {
            JsonArray array = Trees.array(json);
            int next = 0;
            for (Object element : elements) {
                int index = next++;
                visit(
                        element,
                        index < array.size() ? array.get(index) : null,
                        other -> array.set(index, other),
                        visitor,
                        depth);
            }
            return;
        }
        JsonObject object = Trees.object(json);
        members(owner).forEach((key, value) -> {
            if (!except.contains(key)) {
                visit(
                        value,
                        object.get(key),
                        other -> object.asMap().compute(key, (same, old) -> other),
                        visitor,
                        depth);
            }
        });
    }

    private static void visit(
            @Nullable Object part,
            @Nullable JsonElement json,
            Consumer<@Nullable JsonElement> replace,
            Visitor visitor,
            int depth) {
        if (part != null && hasParts(part) && visitor.visit(part, json, replace)) {
            enter(part, json, Set.of(), visitor, depth + 1);
        }
    }

    private static boolean hasParts(Object value) {
        return !(value instanceof String)
                && switch (JsonTypes.shape(value.getClass())) {
                    case MAP, LIST, FIELDS -> true;
                    default -> false;
                };
    }

    private static Map<String, @Nullable Object> members(Object owner) {
        Map<String, @Nullable Object> members = new HashMap<>();
        Field others = OtherFieldsAdapter.fieldOf(owner.getClass());
        if ((others == null ? owner : ReflectionUtils.getField(others, owner)) instanceof Map<?, ?> map) {
            map.forEach((key, value) -> members.put(Encoder.encode(key).getAsString(), value));
        }
        if (!(owner instanceof Map)) {
            JsonTypes.properties(owner.getClass())
                    .forEach(property ->
                            members.put(property.name(), ReflectionUtils.getField(property.field(), owner)));
        }
        return members;
    }
}
