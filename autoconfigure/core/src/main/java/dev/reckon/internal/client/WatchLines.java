package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.Echoed;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.Map;

/** Reads the lines of one watch, each of which is an event. */
record WatchLines(KindId kind, Call call, ApiHealth health) {
    /** Throws {@link ApiFailure} for an error event. */
    WatchStream.Event read(byte[] line) {
        health.heard();
        Map<String, Span> event = Span.of(line).members();
        Span object = event.get("object");
        if (object == null) {
            throw new JsonParseException("the watch sent something that is not an event");
        }
        String type = Span.textOf(event.get("type"));
        if (type.equals("ERROR")) {
            String code = Span.textOf(object.member("code"));
            throw ApiFailure.refused(
                    call,
                    code.matches("\\d{3}") ? Integer.parseInt(code) : 500,
                    null,
                    object.text().getBytes(UTF_8));
        } else if (type.equals("BOOKMARK")) {
            // An idle operator sends no requests, so a bookmark is its only sign that an outage is over.
            health.answered();
            return new WatchStream.Event(
                    null, false, Span.textOf(Span.memberOf(object.member("metadata"), "resourceVersion")));
        }
        StoredObject stored = Echoed.read(kind, object);
        return new WatchStream.Event(stored, type.equals("DELETED"), stored.version());
    }
}
