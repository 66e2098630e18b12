package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.HexFormat;
import java.util.Map;

/**
 * Writes a tree as JSON that is also safe as YAML, which is how the server reads an apply. Gson leaves characters
 * unescaped that YAML refuses or takes for line breaks.
 */
final class JsonText {
    private final StringBuilder out = new StringBuilder(512);

    private JsonText() {}

    static String of(JsonElement tree) {
        JsonText text = new JsonText();
        text.write(tree);
        return text.out.toString();
    }

    private void write(JsonElement value) {
        if (value instanceof JsonObject object) {
            char before = '{';
            for (Map.Entry<String, JsonElement> member : object.entrySet()) {
                out.append(before).append('"').append(escaped(member.getKey())).append("\":");
                write(member.getValue());
                before = ',';
            }
            out.append(object.isEmpty() ? "{}" : "}");
        } else if (value instanceof JsonArray array) {
            for (int i = 0; i < array.size(); i++) {
                out.append(i == 0 ? '[' : ',');
                write(array.get(i));
            }
            out.append(array.isEmpty() ? "[]" : "]");
        } else if (value instanceof JsonPrimitive primitive && primitive.isString()) {
            out.append('"').append(escaped(primitive.getAsString())).append('"');
        } else {
            out.append(value.isJsonNull() ? "null" : value.getAsString());
        }
    }

    private static String escaped(String text) {
        StringBuilder escaped = null;
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '"' || next == '\\' || (next >= 0x7f && isSpecialInYaml(next))) {
                escaped = escaped == null ? new StringBuilder(text.length() + 16) : escaped;
                escaped.append(text, copied, i).append(escape(next));
                copied = i + 1;
            }
        }
        return escaped == null
                ? text
                : escaped.append(text, copied, text.length()).toString();
    }

    private static boolean isSpecialInYaml(char next) {
        return next < 0xa0 || next == 0x2028 || next == 0x2029 || next == 0xfeff || next >= 0xfffe;
    }

    private static String escape(char special) {
        return switch (special) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(special);
        };
    }
}
