package dev.reckon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void pathsReachKeysIndexesAndMatches() {
        Json json = Json.parse("{a: {b.c: x, list: [{type: A, size: 9007199254740993}, {type: B, size: 2}]}}");

        assertThat(json.text("a['b.c']")).isEqualTo("x");
        assertThat(json.number("a.list[0].size")).isEqualTo(9007199254740993L);
        assertThat(json.number("a.list[type=B].size")).isEqualTo(2);
        assertThat(json.has("a.list[7].size.deeper")).isFalse();
        assertThat(json.text("nothing")).isEmpty();
        assertThatThrownBy(() -> json.at("a[oops")).hasMessageContaining("position 1");
    }

    @Test
    void yamlAndJsonOfOneValueAreEqual() {
        assertThat(Json.parse("{b: 1, a: [x]}"))
                .isEqualTo(Json.parse("{\"a\": [\"x\"], \"b\": 1}"))
                .hasSameHashCodeAs(Json.parse("{\"a\": [\"x\"], \"b\": 1}"));
    }

    @Test
    void partsOfASecretStayHiddenButReadable() {
        Json secret = Json.parse("{kind: Secret, metadata: {name: login}, data: {name: hunter22}}");

        assertThat(secret.toString()).contains("login").doesNotContain("hunter22");
        assertThat(secret.at("data") + " " + secret.at("data.name")).doesNotContain("hunter22");
        assertThat(secret.text("data.name")).isEqualTo("hunter22");
        assertThat(secret.name()).isEqualTo("login");
    }

    @Test
    void syntaxErrorGivesThePlaceAndNotTheText() {
        assertThatThrownBy(() -> Json.parse("a: 1\npassword: hunter22: x"))
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("hunter22")
                .hasNoCause();
    }

    @Test
    void loneLetterIsABooleanAsItIsToKubectl() {
        assertThat(Json.parse("{a: y, b: N}").toJson()).isEqualTo("{\"a\":true,\"b\":false}");
    }
}
