package dev.reckon.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.codec.Span;
import org.junit.jupiter.api.Test;

class EchoedTest {
    private static final KindId KIND = new KindId("", "v1", "ConfigMap");

    private static Span json(String value) {
        return Span.of(
                ("{\"metadata\":{\"name\":\"a\",\"resourceVersion\":\"7\"},\"data\":{\"k\":\"" + value + "\"}}\n")
                        .getBytes(UTF_8));
    }

    @Test
    void otherBytesUnderTheSameVersionAreReadAnew() {
        // More than there are slots, so some must share one.
        for (int i = 0; i < 500; i++) {
            assertThat(Echoed.read(KIND, json("v" + i)).tree("data").get("k").getAsString())
                    .isEqualTo("v" + i);
        }
    }

    @Test
    void partialObjectNeverStandsInForAWholeOne() {
        assertThat(Echoed.read(KIND.metadataOnly(), json("v")).tree().has("data"))
                .isFalse();
        assertThat(Echoed.read(KIND, json("v")).tree().has("data")).isTrue();
    }

    @Test
    void sameManagedFieldsOfAnotherOwnerAreNotShared() {
        String child =
                "{metadata: {name: a, labels: {reckon.dev/owner-uid: %s}, managedFields: [{manager: m, fieldsV1: {'k:one': {}}}]}}";

        assertThat(StoredObjects.of(KIND, child.formatted("one")).managedFields())
                .isNotEqualTo(StoredObjects.of(KIND, child.formatted("two")).managedFields());
    }
}
