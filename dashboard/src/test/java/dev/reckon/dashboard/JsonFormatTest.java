package dev.reckon.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.history.Overview;
import dev.reckon.internal.history.ResourceDetail;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

/** The JSON is the read model written out, so renaming a component or a constant would break its readers. */
class JsonFormatTest {
    @Test
    void fieldsAndValuesAreThoseThatWerePublished() throws IOException {
        Set<String> format = new TreeSet<>();
        describe("overview", Overview.class, format);
        describe("detail", ResourceDetail.class, format);
        describe("problem", Problem.Body.class, format);

        String published = new ClassPathResource("json-format.txt", JsonFormatTest.class).getContentAsString(UTF_8);
        assertThat(String.join("\n", format))
                .as("Lines may be added to json-format.txt, but never changed or removed")
                .isEqualToNormalizingNewlines(published.strip());
    }

    private static void describe(String path, Type type, Set<String> format) {
        if (type instanceof ParameterizedType container) {
            Stream.of(container.getActualTypeArguments()).forEach(part -> describe(path + "[]", part, format));
        } else if (type instanceof Class<?> record && record.isRecord()) {
            for (RecordComponent component : record.getRecordComponents()) {
                describe(path + "." + component.getName(), component.getGenericType(), format);
            }
        } else if (type instanceof Class<?> choice && choice.isEnum()) {
            Stream.of(choice.getEnumConstants())
                    .forEach(value -> format.add(path + " = " + Replies.wireName((Enum<?>) value)));
        } else {
            format.add(path + ": " + ((Class<?>) type).getSimpleName());
        }
    }
}
