package dev.reckon.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import org.junit.jupiter.api.Test;

/** Items of a list that look alike to a class, which lacks their field {@code section}. */
class ListItemsTest {
    private static final String STORED = "[{name: mine}, {name: istio, section: http}, {name: istio, section: https}]";

    private static JsonObject list(String items) {
        return Documents.parse("{refs: " + items + "}");
    }

    private static JsonObject editedTo(String items) {
        return MergePatch.of(() -> list(STORED), list("[{name: mine}, {name: istio}, {name: istio}]"), list(items));
    }

    @Test
    void eachKeepsItsOwnFieldsWhenAnotherGoes() {
        assertThat(editedTo("[{name: istio}, {name: istio}]"))
                .isEqualTo(list("[{name: istio, section: http}, {name: istio, section: https}]"));
    }

    @Test
    void oneMoreTakesNobodysFields() {
        assertThat(editedTo("[{name: istio}, {name: istio}, {name: istio}]"))
                .isEqualTo(list("[{name: istio, section: http}, {name: istio, section: https}, {name: istio}]"));
    }

    @Test
    void removingOneOfThemIsRefusedAndNamesTheField() {
        assertThatThrownBy(() -> editedTo("[{name: mine}, {name: istio}]"))
                .isInstanceOf(TerminalException.class)
                .hasMessageContaining("differ only in section");
    }
}
