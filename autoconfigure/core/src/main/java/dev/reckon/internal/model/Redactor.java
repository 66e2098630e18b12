package dev.reckon.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.support.Texts;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base64;
import org.jspecify.annotations.Nullable;

/** Removes from text the values of the Secrets that it was shown. It decodes them only if there is text to clean. */
public final class Redactor {
    private static final String MASK = "[redacted]";
    private static final int SHORT = 6;
    private static final int MOST_CUT = 3;
    private static final int LONGEST_CUT = 32_768;

    private static final Pattern GO_BYTES = Pattern.compile("\\[](byte|uint8)\\{[^}]*}");

    private static final ThreadLocal<Redactor> OF_THREAD = new ThreadLocal<>();

    /** Stands in for a failure whose message had a secret. */
    private static final class Cleaned extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final Class<?> original;

        Cleaned(Class<?> original, String message, @Nullable Throwable cause) {
            super(message, cause);
            this.original = original;
        }
    }

    private final List<Supplier<JsonObject>> secrets = new ArrayList<>(0);
    private final Set<String> cut = new LinkedHashSet<>(0);
    private final Set<String> harmlessKeys;
    private Supplier<Stream<ObjectKey>> named = Stream::empty;

    public Redactor() {
        this(Set.of());
    }

    /** The values under these keys stay. They are given as {@link #plainKey} returns them. */
    public Redactor(Set<String> harmlessKeys) {
        this.harmlessKeys = harmlessKeys;
    }

    /** Returns the class that a failure had before it was cleaned. */
    public static Class<?> typeOf(Throwable failure) {
        return failure instanceof Cleaned cleaned ? cleaned.original : failure.getClass();
    }

    /** Returns a failure's message, without the name of its class that a cleaned one has in front. */
    public static String messageOf(Throwable failure) {
        String message = requireNonNullElse(failure.getMessage(), "");
        return failure instanceof Cleaned ? message.replaceFirst("^[\\w.$]+(: |$)", "") : message;
    }

    /** Returns a key without its case and punctuation. */
    public static String plainKey(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    /** Leaves the names of some objects as they are, where a message names one as Reckon or the server does. */
    public synchronized void spare(Supplier<Stream<ObjectKey>> objects) {
        named = objects;
    }

    /** Shows this redactor every Secret that is decoded on this thread during an action, by whatever route. */
    public <T> T watching(Supplier<T> action) {
        OF_THREAD.set(this);
        try {
            return action.get();
        } finally {
            OF_THREAD.remove();
        }
    }

    static void decoded(StoredObject object) {
        Redactor watching = object.kind().equals(KindId.SECRET) ? OF_THREAD.get() : null;
        if (watching != null) {
            watching.note(object);
        }
    }

    public synchronized void note(StoredObject object) {
        if (object.kind().equals(KindId.SECRET)) {
            secrets.add(object::tree);
        }
    }

    public synchronized void note(KindId kind, JsonObject object) {
        if (kind.equals(KindId.SECRET)) {
            secrets.add(() -> object);
        }
    }

    public synchronized String clean(String text) {
        if (secrets.isEmpty() || text.isEmpty()) {
            return text;
        }
        // Masked by position, so that one value inside another leaves no part of either.
        BitSet hidden = new BitSet();
        BitSet names = null;
        for (String value : values()) {
            for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
                // A value such as "1" would otherwise shred every word and number that contains it.
                if (value.length() >= SHORT || !(isWordAt(text, at - 1) || isWordAt(text, at + value.length()))) {
                    names = names != null ? names : names(text);
                    if (names.nextClearBit(at) < at + value.length()) {
                        hidden.set(at, at + value.length());
                    }
                }
            }
        }
        StringBuilder clean = new StringBuilder();
        int from = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
            clean.append(text, from, at).append(MASK);
            from = hidden.nextClearBit(at);
        }
        return GO_BYTES.matcher(clean.append(text, from, text.length())).replaceAll(MASK);
    }

    /** Returns a text as a condition, an Event or the dashboard may show it: clean, printable and not too long. */
    public String message(String text) {
        return message(text, Texts.MESSAGE_LIMIT);
    }

    public synchronized String message(String text, int limit) {
        String clean = clean(text);
        if (clean.length() > limit && cut.size() < MOST_CUT) {
            cut.add(Texts.shorten(clean, LONGEST_CUT));
        }
        return Texts.shorten(clean, limit);
    }

    /** Returns the messages that it has had to shorten, for the log. */
    public synchronized List<String> cut() {
        return List.copyOf(cut);
    }

    /** Returns the failure itself if it is clean, or else a copy with the same stack traces. */
    public Throwable clean(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return clean(trace.toString()).equals(trace.toString()) ? failure : copy(failure, 0);
    }

    private Throwable copy(Throwable failure, int depth) {
        Throwable cause = failure.getCause() == null || depth > 10 ? null : copy(failure.getCause(), depth + 1);
        Throwable copy = new Cleaned(failure.getClass(), clean(failure.toString()), cause);
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }

    private BitSet names(String text) {
        BitSet names = new BitSet();
        Marks.NOTE.matcher(text).results().forEach(key -> names.set(key.start(), key.end()));
        named.get()
                .filter(key -> !key.name().isEmpty())
                .flatMap(key -> Stream.of(
                        key.toString(),
                        "\"" + key.name() + "\"",
                        key.namespace().isEmpty() ? key.toString() : key.ref().toString(),
                        "namespace " + key.namespace()))
                .forEach(name -> {
                    for (int at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
                        names.set(at, at + name.length());
                    }
                });
        return names;
    }

    private Collection<JsonElement> sensitive(JsonObject secret, String member) {
        return Trees.object(secret, member).entrySet().stream()
                .filter(each -> !harmlessKeys.contains(plainKey(each.getKey())))
                .map(Map.Entry::getValue)
                .toList();
    }

    private Set<String> values() {
        Set<String> values = new HashSet<>();
        for (Supplier<JsonObject> supplier : secrets) {
            JsonObject secret = supplier.get();
            for (JsonElement value : sensitive(secret, "stringData")) {
                addForms(values, Trees.text(value));
            }
            for (JsonElement value : sensitive(secret, "data")) {
                values.add(Trees.text(value));
                addForms(values, new String(Base64.decodeBase64(Trees.text(value)), UTF_8));
            }
        }
        values.remove("");
        return values;
    }

    private static void addForms(Set<String> values, String plain) {
        String quoted = new JsonPrimitive(plain).toString();
        values.add(plain.strip());
        values.add(quoted.substring(1, quoted.length() - 1));
        values.add(Base64.encodeBase64String(plain.getBytes(UTF_8)));
        values.add(URLEncoder.encode(plain, UTF_8));
        plain.lines().map(String::strip).filter(line -> line.length() >= SHORT).forEach(values::add);
    }

    private static boolean isWordAt(String text, int index) {
        return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
    }
}
