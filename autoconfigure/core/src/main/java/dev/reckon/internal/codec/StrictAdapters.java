package dev.reckon.internal.codec;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Refuses what Gson would quietly bend: an unknown enum value to null, "yes" to false, 5 to "5". */
final class StrictAdapters implements TypeAdapterFactory {
    /** Says what was expected, and never what was found. */
    static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Mismatch(String expected) {
            super("expected " + expected, null, false, false);
        }
    }

    private static final Map<Class<?>, Integer> BITS =
            Map.of(Byte.class, 8, Short.class, 16, Integer.class, 32, Long.class, 64);

    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(token.getRawType());
        if (type == String.class) {
            return reading(gson, token, in -> {
                expect(in, JsonToken.STRING, "a string");
                return in.nextString();
            });
        } else if (type == Boolean.class) {
            return reading(gson, token, in -> {
                expect(in, JsonToken.BOOLEAN, "true or false");
                return in.nextBoolean();
            });
        } else if (BITS.containsKey(type)) {
            int bits = BITS.get(type);
            return reading(gson, token, in -> wholeNumber(in, bits));
        } else if (type.isEnum()) {
            TypeAdapter<T> lenient = gson.getDelegateAdapter(this, token);
            return reading(gson, token, in -> constant(in, lenient, type));
        } else if (type == Void.class) {
            // A status with no fields of its own still holds Reckon's conditions.
            return reading(gson, token, in -> {
                in.skipValue();
                return null;
            });
        } else if (type == byte[].class) {
            return TimeAdapters.text("Base64 text", Base64.getDecoder()::decode, Base64.getEncoder()::encodeToString);
        }
        return null;
    }

    private interface Read {
        @Nullable
        Object from(JsonReader in) throws IOException;
    }

    private <T> TypeAdapter<T> reading(Gson gson, TypeToken<T> token, Read read) {
        TypeAdapter<T> standard = gson.getDelegateAdapter(this, token);
        return new TypeAdapter<T>() {
            @Override
            public void write(JsonWriter out, T value) throws IOException {
                standard.write(out, value);
            }

            @Override
            @SuppressWarnings("unchecked")
            public @Nullable T read(JsonReader in) throws IOException {
                return (T) read.from(in);
            }
        }.nullSafe();
    }

    static void expect(JsonReader in, JsonToken token, String expected) throws IOException {
        if (in.peek() != token) {
            // Consumed, so that the reader's previous path is this value's even within a list.
            in.skipValue();
            throw new Mismatch(expected);
        }
    }

    private static Object wholeNumber(JsonReader in, int bits) throws IOException {
        String expected = "a whole number of at most " + bits + " bits";
        // A number in a string is harmless, and it is how the keys of a map arrive.
        expect(in, in.peek() == JsonToken.STRING ? JsonToken.STRING : JsonToken.NUMBER, expected);
        try {
            BigDecimal number = new BigDecimal(in.nextString());
            return switch (bits) {
                case 8 -> (Object) number.byteValueExact();
                case 16 -> (Object) number.shortValueExact();
                case 32 -> (Object) number.intValueExact();
                default -> (Object) number.longValueExact();
            };
        } catch (ArithmeticException | NumberFormatException e) {
            throw new Mismatch(expected);
        }
    }

    private static Object constant(JsonReader in, TypeAdapter<?> lenient, Class<?> type) throws IOException {
        Object constant = lenient.read(in);
        if (constant == null) {
            throw new Mismatch("one of " + Encoder.encode(Arrays.asList(type.getEnumConstants())));
        }
        return constant;
    }
}
