package dev.reckon.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One JSON value within a byte array. It finds where members start and end without building a tree, so an object can be
 * cached as the bytes that the server sent. It does not recurse, so no nesting can overflow it.
 */
public final class Span {
    final byte[] bytes;
    final int start;
    final int end;
    // The member's key, if this is the value of one.
    private @Nullable Span key;

    private Span(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    public static Span of(byte[] bytes) {
        int start = 0;
        int end = bytes.length;
        while (start < end && isSpace(bytes[start])) {
            start++;
        }
        while (end > start && isSpace(bytes[end - 1])) {
            end--;
        }
        return new Span(bytes, start, end);
    }

    /** Returns an object's members in order, without those that are null; none for any other value. */
    public Map<String, Span> members() {
        Map<String, Span> members = new LinkedHashMap<>();
        for (Span value = memberAfter(null); value != null; value = memberAfter(value)) {
            if (!value.startsWith('n')) {
                members.put(value.key(), value);
            }
        }
        return members;
    }

    /** Returns one of {@link #members}, and reads no further than that one. */
    public @Nullable Span member(String name) {
        for (Span value = memberAfter(null); value != null; value = memberAfter(value)) {
            if (value.key().equals(name)) {
                return value.startsWith('n') ? null : value;
            }
        }
        return null;
    }

    /** Returns an array's elements; none for any other value. */
    public List<Span> elements() {
        List<Span> elements = new ArrayList<>();
        if (startsWith('[')) {
            for (int at = skipSeparators(start + 1); bytes[at] != ']'; ) {
                Span value = valueAt(at);
                elements.add(value);
                at = skipSeparators(value.end);
            }
        }
        return elements;
    }

    /** Returns a string's content, or the JSON of any other value. */
    public String text() {
        if (!startsWith('"')) {
            return json();
        }
        String plain = new String(bytes, start + 1, end - start - 2, UTF_8);
        return plain.indexOf('\\') < 0 ? plain : tree().getAsString();
    }

    /** Returns the text of a member, or an empty string if it is absent. */
    public static String textOf(@Nullable Span span) {
        return span == null ? "" : span.text();
    }

    public static @Nullable Span memberOf(@Nullable Span span, String name) {
        return span == null ? null : span.member(name);
    }

    public static Map<String, Span> membersOf(@Nullable Span span) {
        return span == null ? Map.of() : span.members();
    }

    public static List<Span> elementsOf(@Nullable Span span) {
        return span == null ? List.of() : span.elements();
    }

    public void writeWithKey(ByteArrayOutputStream out) {
        int from = requireNonNull(key).start;
        out.write(bytes, from, end - from);
    }

    String json() {
        return new String(bytes, start, end - start, UTF_8);
    }

    public JsonElement tree() {
        return Trees.parse(json());
    }

    /** Returns a hash of its bytes. */
    public int checksum() {
        CRC32C sum = new CRC32C();
        sum.update(bytes, start, end - start);
        return (int) sum.getValue();
    }

    public boolean hasBytesOf(Span other) {
        return Arrays.equals(bytes, start, end, other.bytes, other.start, other.end);
    }

    public boolean isObject() {
        return startsWith('{');
    }

    /** Returns how deep its objects and arrays nest. */
    int depth() {
        int deepest = 0;
        int depth = 0;
        for (int at = start; at < end; at++) {
            switch (bytes[at]) {
                case '"' -> at = closingQuote(at);
                case '{', '[' -> deepest = Math.max(deepest, ++depth);
                case '}', ']' -> depth--;
                default -> {}
            }
        }
        return deepest;
    }

    private boolean startsWith(char first) {
        return start < end && bytes[start] == first;
    }

    /** Returns the value of the next member, which after null is the first. */
    private @Nullable Span memberAfter(@Nullable Span previous) {
        if (!isObject()) {
            return null;
        }
        int at = skipSeparators(previous == null ? start + 1 : previous.end);
        if (bytes[at] == '}') {
            return null;
        }
        Span key = valueAt(at);
        Span value = valueAt(skipSeparators(key.end));
        value.key = key;
        return value;
    }

    private String key() {
        return requireNonNull(key).text();
    }

    private Span valueAt(int from) {
        int depth = 0;
        for (int at = from; at < end; at++) {
            byte next = bytes[at];
            if (next == '"') {
                at = closingQuote(at);
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (depth > 0 && (next == '}' || next == ']')) {
                depth--;
            } else if (depth == 0 && (next == ',' || next == '}' || next == ']' || isSpace(next))) {
                if (at == from) {
                    break;
                }
                return new Span(bytes, from, at);
            } else {
                continue;
            }
            if (depth == 0) {
                return new Span(bytes, from, at + 1);
            }
        }
        throw malformed();
    }

    private int closingQuote(int opening) {
        for (int at = opening + 1; at < end; at++) {
            if (bytes[at] == '"') {
                return at;
            } else if (bytes[at] == '\\') {
                at++;
            }
        }
        throw malformed();
    }

    private int skipSeparators(int from) {
        for (int at = from; at < end; at++) {
            if (bytes[at] != ',' && bytes[at] != ':' && !isSpace(bytes[at])) {
                return at;
            }
        }
        throw malformed();
    }

    private static boolean isSpace(byte next) {
        return next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }

    static JsonParseException malformed() {
        return new JsonParseException("the JSON is malformed or cut short");
    }
}
