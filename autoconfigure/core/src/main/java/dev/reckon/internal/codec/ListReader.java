package dev.reckon.internal.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a list as it arrives, so that no more than one of its items is held as text. */
public final class ListReader {
    private final Consumer<Span> items;
    private final ByteArrayOutputStream envelope = new ByteArrayOutputStream();
    private final ByteArrayOutputStream item = new ByteArrayOutputStream();
    private int depth;
    private boolean inArray;
    private boolean inString;
    private boolean escaped;

    private ListReader(Consumer<Span> items) {
        this.items = items;
    }

    /** Hands on each object in an array of the top level, and returns the members that are left. */
    public static Map<String, Span> read(InputStream json, Consumer<Span> items) throws IOException {
        ListReader reader = new ListReader(items);
        byte[] buffer = new byte[16_384];
        long total = 0;
        for (int count = json.read(buffer); count >= 0; count = json.read(buffer)) {
            reader.scan(buffer, count);
            total += count;
            ReplySize.check(Math.max(reader.item.size(), reader.envelope.size()), ReplySize.LARGEST);
            ReplySize.check(total, ReplySize.LARGEST_LIST);
        }
        Span rest = Span.of(reader.envelope.toByteArray());
        if (reader.depth != 0 || !rest.isObject()) {
            throw Span.malformed();
        }
        return rest.members();
    }

    private void scan(byte[] bytes, int count) {
        int from = 0;
        for (int at = 0; at < count; at++) {
            byte next = bytes[at];
            if (inString) {
                inString = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else if (next == '"') {
                inString = true;
            } else if (next == '{' || next == '[') {
                inArray = depth == 1 ? next == '[' : inArray;
                if (++depth == 3 && inArray) {
                    envelope.write(bytes, from, at - from);
                    from = at;
                }
            } else if ((next == '}' || next == ']') && --depth == 2 && inArray) {
                item.write(bytes, from, at + 1 - from);
                from = at + 1;
                items.accept(Span.of(item.toByteArray()));
                item.reset();
            }
        }
        (inArray && depth > 2 ? item : envelope).write(bytes, from, count - from);
    }
}
