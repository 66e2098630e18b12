package dev.reckon.internal.reconcile.status;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a reconciler has to know for good, as annotations on its primary: backups drop the status. Each names the
 * primary, because people copy manifests, and counts on no other.
 */
public final class PrimaryNotes {
    private static final String FOR = "for";

    private final PrimaryWriter primary;
    private final List<String> prefixes;

    public PrimaryNotes(PrimaryWriter primary, OperatorSpec spec, String topic) {
        this.primary = primary;
        this.prefixes = prefixes(spec, topic);
    }

    public static boolean isValidName(String name) {
        return name.matches("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");
    }

    /** Returns the key of a note's annotation. */
    public String key(String name) {
        return prefixes.get(0) + name;
    }

    /** Returns the notes by their names. */
    public Map<String, JsonObject> all() {
        return storedOn(primary.current(), prefixes);
    }

    /** As {@link #all}, outside a pass. */
    public static Map<String, JsonObject> storedOn(StoredObject primary, OperatorSpec spec, String topic) {
        return storedOn(primary, prefixes(spec, topic));
    }

    private static List<String> prefixes(OperatorSpec spec, String topic) {
        return spec.names().stream().map(name -> Marks.notePrefix(name, topic)).toList();
    }

    private static Map<String, JsonObject> storedOn(StoredObject primary, List<String> prefixes) {
        Map<String, JsonObject> notes = new TreeMap<>();
        Map<String, String> annotations = primary.annotations();
        for (String prefix : prefixes) {
            annotations.forEach((key, value) -> {
                JsonObject note = key.startsWith(prefix) ? read(value, primary.ref(), prefix) : null;
                if (note != null) {
                    notes.putIfAbsent(key.substring(prefix.length()), note);
                }
            });
        }
        return notes;
    }

    public @Nullable JsonObject get(String name) {
        return all().get(name);
    }

    /** Stores a note before it returns, unless it is stored already. */
    public void put(String name, JsonObject note) {
        if (!note.equals(get(name))) {
            primary.annotate(patch(name, note));
        }
    }

    /** As {@link #put}, also if the primary has been edited or deleted during the pass. */
    public void putRegardless(String name, JsonObject note) {
        primary.annotateRegardless(patch(name, note));
    }

    private JsonObject patch(String name, JsonObject note) {
        JsonObject bound = note.deepCopy();
        bound.addProperty(FOR, Marks.name(primary.current().ref()));
        JsonObject patch = removal(List.of(name));
        patch.addProperty(key(name), bound.toString());
        return patch;
    }

    public void remove(Collection<String> names) {
        primary.annotate(removal(names));
    }

    private JsonObject removal(Collection<String> names) {
        JsonObject patch = new JsonObject();
        names.forEach(name -> prefixes.forEach(prefix -> patch.add(prefix + name, JsonNull.INSTANCE)));
        patch.keySet().retainAll(primary.current().annotations().keySet());
        return patch;
    }

    private static @Nullable JsonObject read(String value, Ref primary, String prefix) {
        try {
            JsonObject note = Trees.object(Trees.parse(value));
            return Trees.text(note.remove(FOR)).equals(Marks.name(primary)) ? note : null;
        } catch (JsonParseException | UnfitObjectException e) {
            throw new TerminalException("An annotation under " + prefix + " is not JSON. Restore or remove it.", e);
        }
    }
}
