package dev.reckon.internal.client;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;

/** The body of a write. */
final class JsonBody extends RequestBody {
    private static final Map<String, MediaType> TYPES = new ConcurrentHashMap<>();

    private final MediaType type;
    private final byte[] bytes;

    JsonBody(String contentType, JsonObject body) {
        this.type = TYPES.computeIfAbsent(contentType, MediaType::get);
        this.bytes = Trees.bytes(body);
    }

    @Override
    public MediaType contentType() {
        return type;
    }

    @Override
    public long contentLength() {
        return bytes.length;
    }

    /** Keeps OkHttp from silently sending a write again after a dropped connection. */
    @Override
    public boolean isOneShot() {
        return true;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
        sink.write(bytes);
    }
}
