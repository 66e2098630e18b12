package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Map;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** 64-bit fingerprints of JSON. Those of trees are stored on children, so their definition must not change. */
public final class Digest {
    private Digest() {}

    /** Ignores the order of keys, which differs between JVM runs for {@code Map.of}. */
    public static long of(JsonElement value) {
        long digest;
        if (value instanceof JsonObject object) {
            digest = 1;
            for (Map.Entry<String, JsonElement> member : object.entrySet()) {
                digest += combine(of(member.getKey()), of(member.getValue()));
            }
        } else if (value instanceof JsonArray array) {
            digest = 2;
            for (JsonElement element : array) {
                digest = combine(digest, of(element));
            }
        } else if (value instanceof JsonPrimitive primitive) {
            digest = combine(primitive.isString() ? 3 : 4, of(primitive.getAsString()));
        } else {
            digest = 5;
        }
        return digest;
    }

    public static long of(String text) {
        return MurmurHash3.hash128x64(text.getBytes(UTF_8))[0];
    }

    public static long of(@Nullable Span span) {
        return span == null ? 0 : MurmurHash3.hash128x64(span.bytes, span.start, span.end - span.start, 0)[0];
    }

    /** Mixes two digests, in order. */
    public static long combine(long first, long second) {
        long mixed = first * 0x9E3779B97F4A7C15L + second;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 29);
    }
}
