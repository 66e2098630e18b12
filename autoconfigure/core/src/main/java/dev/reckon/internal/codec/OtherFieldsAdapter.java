package dev.reckon.internal.codec;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Reads classes that have {@link OtherFields}. */
final class OtherFieldsAdapter implements TypeAdapterFactory {
    private static final ClassValue<Optional<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
            List<Field> found = new ArrayList<>();
            ReflectionUtils.doWithFields(type, found::add, field -> field.isAnnotationPresent(OtherFields.class));
            found.forEach(ReflectionUtils::makeAccessible);
            return found.stream().findFirst();
        }
    };

    static @Nullable Field fieldOf(Class<?> type) {
        return FIELDS.get(type).orElse(null);
    }

    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
        Field others = fieldOf(token.getRawType());
        if (others == null) {
            return null;
        }
        // A subclass only names a kind, so its own fields are no part of the object.
        List<JsonTypes.Property> known = JsonTypes.properties(others.getDeclaringClass());
        return new TypeAdapter<T>() {
            @Override
            public void write(JsonWriter out, T value) {
                gson.toJson(Encoder.encode(value), out);
            }

            @Override
            @SuppressWarnings("unchecked")
            public T read(JsonReader in) throws IOException {
                JsonObject tree =
                        Trees.object(gson.getAdapter(JsonElement.class).read(in));
                try {
                    var constructor = token.getRawType().getDeclaredConstructor();
                    constructor.setAccessible(true);
                    T object = (T) constructor.newInstance();
                    for (JsonTypes.Property property : known) {
                        property.field()
                                .set(
                                        object,
                                        gson.fromJson(
                                                Trees.object(tree.remove(property.name())),
                                                property.field().getType()));
                    }
                    ((Map<String, Object>) others.get(object)).putAll(Codec.toMap(tree));
                    return object;
                } catch (ReflectiveOperationException e) {
                    throw new UnfitObjectException(
                            token.getRawType().getName() + " needs a constructor with no parameters. Add one.");
                }
            }
        }.nullSafe();
    }
}
