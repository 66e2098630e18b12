package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonParseException;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.io.IOException;
import java.util.Map;
import okhttp3.Protocol;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** A watch over HTTP, which sends one event on each line. */
final class HttpWatch implements WatchStream {

    private final HttpTransport transport;
    private final KindId kind;
    private final Call call;
    private final okhttp3.Call http;
    private @Nullable Response response;

    HttpWatch(HttpTransport transport, KindId kind, Call call, okhttp3.Call http) {
        this.transport = transport;
        this.kind = kind;
        this.call = call;
        this.http = http;
    }

    @Override
    public void connect() {
        response = transport.open(call, http);
        transport.heartbeat.watchOpened(response.protocol() == Protocol.HTTP_2);
    }

    @Override
    public @Nullable Event next() throws IOException {
        BufferedSource source = requireNonNull(response).body().source();
        long end;
        try {
            end = source.indexOf((byte) '\n');
        } catch (IOException e) {
            if (!http.isCanceled()) {
                transport.heartbeat.watchBroke();
            }
            throw e;
        }
        transport.health().heard();
        if (end < 0) {
            return null;
        }
        Map<String, Span> event = Span.of(source.readByteArray(end + 1)).members();
        Span object = event.get("object");
        if (object == null) {
            throw new JsonParseException("the watch sent something that is not an event");
        }
        String type = Span.textOf(event.get("type"));
        if (type.equals("ERROR")) {
            String code = Span.textOf(object.members().get("code"));
            throw ApiFailure.refused(
                    call,
                    code.matches("\\d{3}") ? Integer.parseInt(code) : 500,
                    null,
                    object.text().getBytes(UTF_8));
        } else if (type.equals("BOOKMARK")) {
            // An idle operator sends no requests, so a bookmark is its only sign that an outage is over.
            transport.health().answered();
            return new Event(
                    null,
                    false,
                    Span.textOf(Span.membersOf(object.members().get("metadata")).get("resourceVersion")));
        }
        StoredObject stored = StoredObject.of(kind, object);
        return new Event(stored, type.equals("DELETED"), stored.version());
    }

    @Override
    public void cancel() {
        call.optional();
        http.cancel();
    }

    @Override
    public void close() {
        http.cancel();
        if (response != null) {
            response.close();
        }
    }
}
