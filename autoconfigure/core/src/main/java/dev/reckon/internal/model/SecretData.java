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
                String encoded = Base64.getEncoder()
                        .encodeToString(Trees.text(member.getValue()).getBytes(UTF_8));
                Trees.ensure(object, "data").addProperty(member.getKey(), encoded);
            }
        }
        return object;
    }
}
