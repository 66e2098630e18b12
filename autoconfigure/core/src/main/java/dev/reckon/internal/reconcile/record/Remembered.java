package dev.reckon.internal.reconcile.record;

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
import dev.reckon.internal.spec.OperatorSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a reconciler has made outside the cluster. Each call's key is stored before it, and its result at once. */
public final class Remembered {
    private static final int LONGEST = 4096;
    // A result of that length in any script, with its key and its signature.
    private static final int ROOM_FOR_A_CALL = 3 * LONGEST + 1024;
    private static final String KEY = "key";
    private static final String VALUE = "value";
    private static final String ROUND = "round";
    private static final String IN_CLEAN_UP = "inCleanUp";

    private final PrimaryRecord record;
    private final Fence fence;
    private final String seed;
    private final boolean deleting;
    // The calls that have no result yet, in case the clean-up finds no other way to them.
    private final Map<String, Pass.IdempotentCall<?>> open;

    public Remembered(
            PrimaryRecord record,
            StoredObject primary,
            OperatorSpec spec,
            Fence fence,
            Map<String, Pass.IdempotentCall<?>> open) {
        this.record = record;
        this.fence = fence;
        this.seed = primary.uid() + "/" + spec.name();
        this.deleting = primary.isDeleting();
        this.open = new HashMap<>(open);
    }

    /** Returns the calls with no result that passes of this replica have made. */
    public Map<String, Pass.IdempotentCall<?>> openCalls() {
        return Map.copyOf(open);
    }

    /** Returns the names of the calls of {@code reconcile} that may have been made, and have no result. */
    public List<String> unsettled() {
        return record.all(NoteId.REMEMBERED).entrySet().stream()
                .filter(note -> note.getValue().has(KEY)
                        && !note.getValue().has(VALUE)
                        && !note.getValue().has(IN_CLEAN_UP))
                .map(Map.Entry::getKey)
                .toList();
    }

    public Optional<String> value(String name) {
        return Optional.ofNullable(Trees.at(record.get(id(name)), VALUE)).map(JsonElement::getAsString);
    }

    /** Names the calls that may have made something, each with its result. */
    @Override
    public String toString() {
        return record.all(NoteId.REMEMBERED).entrySet().stream()
                .map(note -> note.getKey() + "=" + Trees.text(note.getValue(), VALUE))
                .toList()
                .toString();
    }

    public String annotation(String name) {
        return record.annotation(id(name));
    }

    public <E extends Exception> String remember(String name, Pass.IdempotentCall<E> call) throws E {
        JsonObject note = requireNonNullElseGet(record.get(id(name)), JsonObject::new);
        if (note.has(VALUE)) {
            return checked(name, Trees.text(note, VALUE));
        }
        boolean first = !note.has(KEY);
        if (first) {
            long round = Trees.number(record.get(NoteId.ROUND), 0, ROUND);
            // Derived and not random, so that even a record that is lost altogether leads to the same thing.
            String unique = String.join("/", seed, name, String.valueOf(round));
            note.addProperty(KEY, UUID.nameUUIDFromBytes(unique.getBytes(UTF_8)).toString());
            if (round > 0) {
                note.addProperty(ROUND, round);
            }
            if (deleting) {
                // The hook repeats its own calls, which no replay of reconcile could reach.
                note.addProperty(IN_CLEAN_UP, true);
            } else {
                record.requireRoom(ROOM_FOR_A_CALL);
            }
            record.put(id(name), note);
        }
        fence.check();
        open.put(name, call);
        String value;
        try {
            value = call.call(Trees.text(note, KEY));
        } catch (TerminalException refusal) {
            if (first) {
                startOver(name);
            }
            throw refusal;
        }
        if (value == null) {
            throw new TerminalException(
                    "The call for \"" + name + "\" has returned null. Make it return the ID of what it has made.");
        }
        // Also one that is too long, since the clean-up needs it to undo the call.
        note.addProperty(VALUE, value);
        record.putRegardless(Map.of(id(name), note));
        open.remove(name);
        return checked(name, value);
    }

    public void forget(String name) {
        JsonObject note = record.get(id(name));
        if (note != null && note.has(VALUE)) {
            startOver(name);
        }
    }

    /** Drops a note. One count for all names keeps a key from being used a second time. */
    private void startOver(String name) {
        Map<NoteId, @Nullable JsonObject> edits = new HashMap<>();
        long round = Math.max(
                Trees.number(record.get(NoteId.ROUND), 0, ROUND), Trees.number(record.get(id(name)), 0, ROUND) + 1);
        edits.put(id(name), null);
        edits.put(NoteId.ROUND, Trees.holding(ROUND, new JsonPrimitive(round)));
        record.putRegardless(edits);
        open.remove(name);
    }

    private String checked(String name, String value) {
        if (value.length() > LONGEST && !deleting) {
            throw new TerminalException(
                    "The call for \"" + name + "\" must return an ID of at most " + LONGEST + " characters.");
        }
        return value;
    }

    private static NoteId id(String name) {
        if (!NoteId.isValidName(name)) {
            throw new TerminalException("\"" + name
                    + "\" cannot name something to remember. Use at most 63 letters, digits, dots and dashes.");
        }
        return new NoteId(NoteId.REMEMBERED, name);
    }
}
