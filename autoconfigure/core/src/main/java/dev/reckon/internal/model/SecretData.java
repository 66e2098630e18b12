package dev.reckon.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.Base64;
import java.util.Map;

/** The two spellings of a Secret's values. */
public final class SecretData {
    private SecretData() {}

    /**
     * Moves {@code stringData} into {@code data}. The server would too, but then never remove a key that was dropped.
     */
    public static JsonObject fold(KindId kind, JsonObject object) {
        if (kind.equals(KindId.SECRET) && object.remove("stringData") instanceof JsonObject plain) {
            for (Map.Entry<String, JsonElement> member : plain.entrySet()) {
                Trees.ensure(object, "data").addProperty(member.getKey(), encode(Trees.text(member.getValue())));
            }
        }
        return object;
    }

    public static String encode(String value) {
        return Base64.getEncoder().encodeToString(value.getBytes(UTF_8));
    }

    /** Returns the text under a key of a Secret's {@code data}, or an empty one. */
    public static String value(JsonObject data, String key) {
        return new String(Base64.getDecoder().decode(Trees.text(data, key)), UTF_8);
    }
}
