package dev.reckon.manifests;

import com.google.gson.annotations.JsonAdapter;
import dev.reckon.internal.codec.JsonTypes;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.Constraint;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.core.ResolvableType;

/** Finds what no structural schema can express, and names the field; the schema library would name only the type. */
final class TypeCheck {
    private final Class<?> resource;
    private final Deque<ResolvableType> enclosing = new ArrayDeque<>();

    private TypeCheck(Class<?> resource) {
        this.resource = resource;
    }

    static void check(Class<?> resource, String path, ResolvableType type) {
        new TypeCheck(resource).value(path, type);
    }

    private void value(String path, ResolvableType type) {
        Class<?> raw = type.resolve(Object.class);
        JsonTypes.Shape shape = JsonTypes.shape(raw);
        if (Leaves.has(raw)) {
            return;
        } else if (shape == JsonTypes.Shape.ARRAY) {
            value(path + "[]", type.getComponentType());
        } else if (shape == JsonTypes.Shape.LIST) {
            value(path + "[]", type.asCollection().getGeneric(0));
        } else if (shape == JsonTypes.Shape.MAP) {
            Class<?> key = type.asMap().getGeneric(0).resolve(String.class);
            if (key != String.class && !key.isEnum()) {
                throw error(path, "has keys of type " + key.getSimpleName() + ". Use String or an enum.");
            }
            value(path + "[]", type.asMap().getGeneric(1));
        } else if (raw == Optional.class) {
            throw error(path, "is an Optional. Use the plain type, which is null when the field is left out.");
        } else if (shape == JsonTypes.Shape.BUILT_IN || shape == JsonTypes.Shape.NUMBER) {
            throw error(
                    path,
                    "is a " + raw.getName() + ", which has no JSON form. Use a string, a number, Instant,"
                            + " OffsetDateTime, LocalDate or Duration.");
        } else if (shape == JsonTypes.Shape.ADAPTED) {
            throw error(
                    path,
                    "is a " + raw.getSimpleName() + ", whose @JsonAdapter hides its JSON form. Use a String,"
                            + " or a JsonElement for any value.");
        } else if (Modifier.isAbstract(raw.getModifiers())) {
            throw error(
                    path,
                    "has the abstract type " + raw.getSimpleName() + ". Use a record with an optional field"
                            + " for each alternative.");
        } else if (enclosing.stream().anyMatch(outer -> outer.toString().equals(type.toString()))
                || enclosing.size() > 64) {
            throw error(
                    path,
                    "makes " + raw.getSimpleName() + " contain itself. Refer to it by name, or use a"
                            + " JsonObject there.");
        } else {
            enclosing.push(type);
            fields(path, type, raw);
            enclosing.pop();
        }
    }

    private void fields(String parent, ResolvableType type, Class<?> raw) {
        Set<String> names = new HashSet<>();
        for (JsonTypes.Property property : JsonTypes.properties(raw)) {
            Field field = property.field();
            String path = parent + "." + property.name();
            if (!names.add(path)) {
                throw error(path, "is declared twice. Rename one.");
            } else if (field.isAnnotationPresent(JsonAdapter.class)) {
                throw error(path, "has a @JsonAdapter, which hides its JSON form. Use a String, or a JsonElement.");
            } else if (field.isAnnotationPresent(PrinterColumn.class) && path.contains("[]")) {
                throw error(path, "is inside a list or a map, so it cannot be a @PrinterColumn. Remove that.");
            }
            ResolvableType fieldType = ResolvableType.forField(field, type);
            constraints(path, field.getAnnotations(), fieldType, 0);
            typeArguments(path, field.getAnnotatedType(), fieldType, 1);
            value(path, fieldType);
        }
    }

    private void typeArguments(String path, AnnotatedType declared, ResolvableType type, int depth) {
        if (declared instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            Class<?> raw = type.resolve(Object.class);
            boolean container = Map.class.isAssignableFrom(raw) || Collection.class.isAssignableFrom(raw);
            for (int i = 0; i < arguments.length; i++) {
                // The library reads the constraints on a field's items and map values, and no others.
                int reach = container && i == arguments.length - 1 ? depth : 2;
                constraints(path + "[]", arguments[i].getAnnotations(), type.getGeneric(i), reach);
                typeArguments(path + "[]", arguments[i], type.getGeneric(i), 2);
            }
        }
    }

    private void constraints(String path, Annotation[] annotations, ResolvableType type, int depth) {
        for (Annotation annotation : annotations) {
            Class<? extends Annotation> kind = annotation.annotationType();
            Class<?> repeated = kind.getEnclosingClass();
            boolean constraint = kind.isAnnotationPresent(Constraint.class)
                    || (repeated != null && repeated.isAnnotationPresent(Constraint.class));
            if (constraint && (depth > 1 || !Limits.expresses(kind, type.resolve(Object.class)))) {
                String name = repeated == null ? "@" + kind.getSimpleName() : "a repeated @" + repeated.getSimpleName();
                throw error(path, "has " + name + ", which a schema cannot express there. Say it with a @Rule.");
            }
        }
    }

    private ManifestException error(String path, String problem) {
        return new ManifestException("Field " + path + " of " + resource.getName() + " " + problem);
    }
}
