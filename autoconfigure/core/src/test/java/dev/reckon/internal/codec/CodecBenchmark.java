package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** Times the hand-written {@link Span} against the library, in a JVM that is as cold as a starting operator's. */
class CodecBenchmark {
    private static final int CALLS = 20_000;

    private int sink;

    @Test
    void spanAgainstGsonsTree() throws IOException {
        String page = Files.readAllLines(Path.of("../../sample-app/src/test/resources/releases/format-1.jsonl"))
                .get(0);
        byte[] bytes = page.getBytes(UTF_8);

        compare(
                "Span",
                () -> Span.of(bytes).members().get("metadata").members().size(),
                () -> JsonParser.parseString(new String(bytes, UTF_8))
                        .getAsJsonObject()
                        .size());

        assertThat(sink).as("the results are used").isNotZero();
    }

    private void compare(String name, IntSupplier own, IntSupplier library) {
        System.out.printf("%-10s %6d ns, library %6d ns%n", name, nanosPerCall(own), nanosPerCall(library));
    }

    private long nanosPerCall(IntSupplier call) {
        long start = System.nanoTime();
        for (int i = 0; i < CALLS; i++) {
            sink += call.getAsInt();
        }
        return (System.nanoTime() - start) / CALLS;
    }
}
