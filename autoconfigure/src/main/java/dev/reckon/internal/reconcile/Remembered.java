package dev.reckon.internal.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Pass;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.PrimaryNotes;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ResourceDetail;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** What a reconciler has made outside the cluster. Each call's key is stored before it, and its result at once. */
public final class Remembered {
    private static final String TOPIC = "remembered";
    private static final int LONGEST = 4096;
    private static final String KEY = "key";
    private static final String VALUE = "value";
    private static final String ROUND = "round";

    private final PrimaryWriter primary;
    private final PrimaryNotes notes;
    private final Fence fence;
    private final String reconciler;
    // The calls that have no result yet, in case the clean-up finds no other way to them.
    private final Map<String, Pass.IdempotentCall<?>> open;

    Remembered(PrimaryWriter primary, OperatorSpec spec, Fence fence, Map<String, Pass.IdempotentCall<?>> open) {
        this.primary = primary;
        this.notes = new PrimaryNotes(primary, spec, TOPIC);
        this.fence = fence;
        this.reconciler = spec.name();
        this.open = new HashMap<>(open);
    }

    /** Returns the calls that a primary has a key for. */
    public static List<ResourceDetail.Remembered> storedOn(StoredObject primary, OperatorSpec spec) {
        try {
            return PrimaryNotes.storedOn(primary, spec, TOPIC).entrySet().stream()
                    .filter(note -> note.getValue().has(KEY))
                    .map(note -> new ResourceDetail.Remembered(
                            note.getKey(),
                            Texts.shorten(Trees.text(note.getValue(), KEY)),
                            note.getValue().has(VALUE)))
                    .toList();
        } catch (TerminalException reportedByItsPass) {
            return List.of();
        }
    }

    Map<String, Pass.IdempotentCall<?>> openCalls() {
        return Map.copyOf(open);
    }

    Optional<String> value(String name) {
        return Optional.ofNullable(Trees.at(notes.get(checked(name)), VALUE)).map(JsonElement::getAsString);
    }

    /** Returns whether a call may have been made, and has no result. */
    boolean isOpen(String name) {
        JsonObject note = notes.get(checked(name));
        return note != null && note.has(KEY) && !note.has(VALUE);
    }

    String annotation(String name) {
        return notes.key(name);
    }

    <E extends Exception> String remember(String name, Pass.IdempotentCall<E> call) throws E {
        JsonObject note = requireNonNullElseGet(notes.get(checked(name)), JsonObject::new);
        if (note.has(VALUE)) {
            return Trees.text(note, VALUE);
        }
        boolean first = !note.has(KEY);
        if (first) {
            // Derived and not random, so that a replace which drops the annotations still leads to the same thing.
            String seed = String.join(
                    "/", primary.current().uid(), reconciler, name, String.valueOf(Trees.number(note, 0, ROUND)));
            note.addProperty(KEY, UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString());
            notes.put(name, note);
        }
        fence.check();
        open.put(name, call);
        String value;
        try {
            value = call.call(Trees.text(note, KEY));
        } catch (TerminalException refusal) {
            if (first) {
                startOver(name, note);
            }
            throw refusal;
        }
        if (value == null || value.length() > LONGEST) {
            throw new TerminalException(
                    "The call for \"" + name + "\" must return an ID of at most " + LONGEST + " characters.");
        }
        note.addProperty(VALUE, value);
        notes.putRegardless(name, note);
        open.remove(name);
        return value;
    }

    void forget(String name) {
        JsonObject note = notes.get(checked(name));
        if (note != null && note.has(VALUE)) {
            startOver(name, note);
        }
    }

    private void startOver(String name, JsonObject note) {
        notes.putRegardless(name, Trees.holding(ROUND, new JsonPrimitive(Trees.number(note, 0, ROUND) + 1)));
        open.remove(name);
    }

    private static String checked(String name) {
        if (!PrimaryNotes.isValidName(name)) {
            throw new TerminalException("\"" + name
                    + "\" cannot name something to remember. Use at most 63 letters, digits, dots and dashes.");
        }
        return name;
    }
}
