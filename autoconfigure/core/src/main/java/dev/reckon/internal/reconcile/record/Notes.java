package dev.reckon.internal.reconcile.record;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The notes in a primary's record, or those on its children in one cluster. A change is stored before its call returns.
 */
public interface Notes {
    /** Returns a copy of a note, or null if there is none. */
    @Nullable
    JsonObject get(NoteId id);

    /** Returns the notes of a topic by their names. They must not be changed. */
    Map<String, JsonObject> all(String topic);

    /** Returns the annotation that holds a note. */
    String annotation(NoteId id);

    /**
     * Changes notes in one step, unless the primary has been edited or deleted during the pass, which then ends. Null
     * removes a note.
     */
    void putAll(Map<NoteId, ? extends @Nullable JsonObject> edits);

    /** As {@link #putAll}, whatever has happened to the primary and whether or not its annotations have room. */
    void putRegardless(Map<NoteId, ? extends @Nullable JsonObject> edits);

    default void put(NoteId id, JsonObject note) {
        putAll(Map.of(id, note));
    }

    /** Stores a note that is one list of texts, or removes it if there are none. */
    default void putTexts(NoteId id, String member, Set<String> texts) {
        putAll(Collections.singletonMap(id, texts.isEmpty() ? null : Trees.holding(member, Trees.strings(texts))));
    }

    default void remove(Collection<NoteId> ids) {
        Map<NoteId, @Nullable JsonObject> edits = new HashMap<>();
        ids.forEach(id -> edits.put(id, null));
        putAll(edits);
    }
}
