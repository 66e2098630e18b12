package dev.reckon.internal.codec;

import com.google.gson.JsonElement;
import com.google.gson.annotations.JsonAdapter;
import com.google.gson.annotations.SerializedName;
import dev.reckon.schema.GoDuration;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** How Java types map to JSON. The codec and the generator of CRDs both follow it, so that they agree. */
public final class JsonTypes {
    /** How the values of a type are written. */
    public enum Shape {
        STRING,
        BOOLEAN,
        NUMBER,
        MAP,
        LIST,
        ARRAY,
        /** A type of the JDK or of Gson, or an enum: as Gson or the codec's own adapters write it. */
        BUILT_IN,
        /** As its {@link JsonAdapter} says. */
        ADAPTED,
        /** As an object of its {@linkplain #properties properties}. */
        FIELDS
    }

    /** A field, and its name in JSON. */
    public record Property(String name, Field field, boolean goDuration) {}

    private static final ClassValue<List<Property>> PROPERTIES = new ClassValue<>() {
        @Override
        protected List<Property> computeValue(Class<?> type) {
            List<Property> properties = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    type,
                    field -> {
                        field.setAccessible(true);
                        properties.add(new Property(name(field), field, field.isAnnotationPresent(GoDuration.class)));
                    },
                    JsonTypes::isProperty);
            return List.copyOf(properties);
        }
    };

    private JsonTypes() {}

    public static Shape shape(Class<?> declared) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(declared);
        if (type == String.class) {
            return Shape.STRING;
        } else if (type == Boolean.class) {
            return Shape.BOOLEAN;
        } else if (Number.class.isAssignableFrom(type)) {
            return Shape.NUMBER;
        } else if (Map.class.isAssignableFrom(type)) {
            return Shape.MAP;
        } else if (Collection.class.isAssignableFrom(type)) {
            return Shape.LIST;
        } else if (type.isArray()) {
            return Shape.ARRAY;
        } else if (Enum.class.isAssignableFrom(type)
                || JsonElement.class.isAssignableFrom(type)
                || type.getName().startsWith("java.")) {
            return Shape.BUILT_IN;
        }
        return type.isAnnotationPresent(JsonAdapter.class) ? Shape.ADAPTED : Shape.FIELDS;
    }

    /** Returns the properties of a class and then of its superclasses. */
    public static List<Property> properties(Class<?> type) {
        return PROPERTIES.get(type);
    }

    public static boolean isProperty(Field field) {
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic();
    }

    public static String name(Field field) {
        SerializedName renamed = field.getAnnotation(SerializedName.class);
        return renamed == null ? field.getName() : renamed.value();
    }
}
