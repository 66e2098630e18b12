package dev.reckon.internal.codec;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Gives the missing fields of a Kotlin data class their default values, which only its constructor knows. */
public final class KotlinDefaults implements TypeAdapterFactory {
    public static boolean isKotlin(Class<?> type) {
        return Stream.of(type.getAnnotations())
                .anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
    }

    /** Returns the constructor that the compiler adds for default values, if its parameters are the class's fields. */
    public static @Nullable Constructor<?> constructorOf(Class<?> type) {
        if (!isKotlin(type) || JsonTypes.shape(type) != JsonTypes.Shape.FIELDS) {
            return null;
        }
        List<Class<?>> wanted = new ArrayList<>();
        JsonTypes.properties(type)
                .forEach(property -> wanted.add(property.field().getType()));
        // After the values come a bit for each that is missing, and a marker.
        wanted.addAll(Collections.nCopies((wanted.size() + 31) / 32, int.class));
        return Stream.of(type.getDeclaredConstructors())
                .filter(each -> each.isSynthetic()
                        && each.getParameterCount() == wanted.size() + 1
                        && List.of(each.getParameterTypes())
                                .subList(0, wanted.size())
                                .equals(wanted))
                .findFirst()
                .orElse(null);
    }

    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
        Constructor<?> constructor = constructorOf(token.getRawType());
        if (constructor == null) {
            return null;
        }
        constructor.setAccessible(true);
        TypeAdapter<T> byFields = gson.getDelegateAdapter(this, token);
        List<JsonTypes.Property> properties = JsonTypes.properties(token.getRawType());
        return new TypeAdapter<T>() {
            @Override
            public void write(JsonWriter out, T value) throws IOException {
                byFields.write(out, value);
            }

            @Override
            @SuppressWarnings("unchecked")
            public T read(JsonReader in) throws IOException {
                JsonElement tree = gson.getAdapter(JsonElement.class).read(in);
                T plain = byFields.fromJsonTree(tree);
                Object[] arguments = new Object[constructor.getParameterCount()];
                Arrays.fill(arguments, properties.size(), arguments.length - 1, 0);
                for (int i = 0; i < properties.size(); i++) {
                    arguments[i] = ReflectionUtils.getField(properties.get(i).field(), plain);
                    if (Trees.at(tree, properties.get(i).name()) == null) {
                        int mask = properties.size() + i / 32;
                        arguments[mask] = (int) arguments[mask] | 1 << (i % 32);
                    }
                }
                try {
                    return (T) constructor.newInstance(arguments);
                } catch (InvocationTargetException refused) {
                    // A field that is missing and not nullable. A class with no defaults is read with a null there too.
                    return plain;
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError(constructor.toString(), e);
                }
            }
        }.nullSafe();
    }
}
