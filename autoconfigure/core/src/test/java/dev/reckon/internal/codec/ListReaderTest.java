package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListReaderTest {
    private static final List<String> TEXTS = List.of("a", "]", "}{", "\"", "\\", "\\\"", "[é");

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void findsEveryItemWhereverTheStreamIsSplitAndHandsItOnBeforeTheEnd(int seed) throws IOException {
        Random random = new Random(seed);
        JsonArray items = new JsonArray();
        for (int i = 0; i < 50; i++) {
            items.add(Trees.holding(
                    TEXTS.get(random.nextInt(TEXTS.size())),
                    Trees.strings(TEXTS.subList(0, random.nextInt(TEXTS.size())))));
        }
        JsonObject list = Trees.holding("items", items);
        list.add("metadata", Trees.holding("nested", Trees.strings(TEXTS)));
        ByteArrayInputStream stream = new ByteArrayInputStream(Trees.bytes(list)) {
            @Override
            public synchronized int read(byte[] into, int from, int most) {
                return super.read(into, from, Math.min(most, 1 + random.nextInt(9)));
            }
        };
        JsonArray found = new JsonArray();

        Map<String, Span> rest = ListReader.read(stream, item -> {
            assertThat(stream.available()).isPositive();
            found.add(item.tree());
        });

        assertThat(found).isEqualTo(items);
        assertThat(rest.get("metadata").tree()).isEqualTo(list.get("metadata"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<html>", "{\"items\":[{}", "{\"items\":[{}],\"metadata\":{}"})
    void listThatIsCutShortIsNoList(String text) {
        assertThatThrownBy(() -> ListReader.read(new ByteArrayInputStream(text.getBytes(UTF_8)), item -> {}))
                .isInstanceOf(JsonParseException.class);
    }
}
