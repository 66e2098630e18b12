package dev.reckon.internal.codec;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The java.time types as ISO text. Offsets are kept. */
public final class TimeAdapters implements TypeAdapterFactory {
    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
        Class<? super T> type = token.getRawType();
        String time = "a time such as 2030-01-31T12:00:00Z";
        if (type == OffsetDateTime.class) {
            return text(time, OffsetDateTime::parse, DateTimeFormatter.ISO_OFFSET_DATE_TIME::format);
        } else if (type == Instant.class) {
            return text(time, text -> OffsetDateTime.parse(text).toInstant(), Instant::toString);
        } else if (type == LocalDate.class) {
            return text("a date such as 2030-01-31", LocalDate::parse, LocalDate::toString);
        } else if (type == Duration.class) {
            return text("a duration such as 5m or PT5M", Durations::parse, Duration::toString);
        }
        return null;
    }

    @SuppressWarnings("unchecked")
    static <T, V> TypeAdapter<T> text(String expected, Function<String, V> parse, Function<V, String> format) {
        return (TypeAdapter<T>)
                new TypeAdapter<V>() {
                    @Override
                    public void write(JsonWriter out, V value) throws IOException {
                        out.value(format.apply(value));
                    }

                    @Override
                    public V read(JsonReader in) throws IOException {
                        StrictAdapters.expect(in, JsonToken.STRING, expected);
                        String text = in.nextString();
                        try {
                            return parse.apply(text);
                        } catch (RuntimeException e) {
                            throw new StrictAdapters.Mismatch(expected);
                        }
                    }
                }.nullSafe();
    }
}
