package dev.reckon.internal.reconcile.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * One reconciler's record as a primary holds it, and the patches that store another. It has three parts: an annotation
 * for each note; an annotation with their signatures; and a copy in the status. Nothing here is trusted yet, which is
 * up to {@link RecordRules}.
 */
public final class StoredRecord {
    // The bytes that Kubernetes allows for all annotations of an object.
    private static final int ROOM = 256 * 1024;

    private static final NoteId SEAL = new NoteId("record", "signatures");
    private static final String FOR = "for";
    private static final String KEY = "key";

    private final StoredObject primary;
    private final List<String> names;
    private final boolean hasCopy;
    // All annotations of the record, as they are stored.
    private final Map<String, String> annotations = new HashMap<>();
    private final Map<NoteId, JsonObject> annotated = new TreeMap<>();
    private final Map<NoteId, JsonObject> copied = new TreeMap<>();
    private final Set<NoteId> unreadable = new TreeSet<>();
    private final JsonObject seal;
    private String copy = "";
    private String keyOfCopy = "";

    /**
     * @param names the reconciler's name, and then its former ones
     * @param hasCopy whether only the operator can write the primary's status
     */
    public StoredRecord(StoredObject primary, List<String> names, boolean hasCopy) {
        this.primary = primary;
        this.names = names;
        this.hasCopy = hasCopy;
        Map<String, String> all = primary.annotations();
        for (String name : names) {
            all.forEach((key, value) -> readAnnotation(name, key, value));
            copy = copy.isEmpty() && hasCopy ? primary.statusText(Marks.RECORDS, name) : copy;
        }
        this.seal = requireNonNullElseGet(annotated.remove(SEAL), JsonObject::new);
        unreadable.remove(SEAL);
        JsonObject notes = copy.isEmpty() ? null : parse(copy);
        if (notes != null && isForThisPrimary(notes)) {
            keyOfCopy = Trees.text(notes.remove(KEY));
            notes.asMap().forEach((id, note) -> copied.put(NoteId.parse(id), Trees.object(note)));
        }
    }

    public boolean isPresent() {
        return !annotations.isEmpty() || !copy.isEmpty();
    }

    /** Returns whether there is any note that a key should have signed. */
    public boolean needsKey() {
        return claimed().keySet().stream().anyMatch(NoteId::isSigned);
    }

    /** Returns the notes that there are, trusted or not, for people to look at. */
    public Map<NoteId, JsonObject> claimed() {
        Map<NoteId, JsonObject> notes = new TreeMap<>(annotated);
        notes.putAll(copied);
        return notes;
    }

    /**
     * Returns the merge patch that makes the annotations hold some notes and no others; empty if they do.
     *
     * @param key null to list the notes with no signatures
     * @param sealed false to leave the annotation with the signatures as it is
     */
    public JsonObject annotationPatch(Map<NoteId, JsonObject> notes, @Nullable RecordKey key, boolean sealed) {
        Map<String, String> wanted = new TreeMap<>();
        JsonObject signatures = new JsonObject();
        new TreeMap<>(notes).forEach((id, note) -> {
            wanted.put(id.annotation(names.get(0)), bound(note));
            if (id.isCopied()) {
                signatures.addProperty(id.toString(), key == null || !id.isSigned() ? "" : key.sign(signed(id, note)));
            }
        });
        if (sealed && !signatures.isEmpty()) {
            signatures.addProperty(KEY, key == null ? "" : key.id());
            signatures.addProperty(SEAL.toString(), key == null ? "" : key.sign(signed(SEAL, new JsonObject())));
            wanted.put(SEAL.annotation(names.get(0)), bound(signatures));
        }
        JsonObject patch = new JsonObject();
        annotations.keySet().stream()
                .filter(stored -> sealed || !Marks.isSeal(stored))
                .forEach(stored -> patch.add(stored, JsonNull.INSTANCE));
        wanted.forEach(patch::addProperty);
        patch.keySet().removeIf(each -> Objects.equals(wanted.get(each), annotations.get(each)));
        return patch.isEmpty() ? patch : Trees.holding("metadata", Trees.holding("annotations", patch));
    }

    /** Returns the merge patch that makes the copy in the status hold some notes; empty if it does, or need not. */
    public JsonObject statusPatch(Map<NoteId, JsonObject> notes, @Nullable RecordKey key, boolean evenIfEmpty) {
        JsonObject wanted = new JsonObject();
        new TreeMap<>(notes).forEach((id, note) -> {
            if (id.isCopied()) {
                wanted.add(id.toString(), note);
            }
        });
        if (!hasCopy || (wanted.isEmpty() && copy.isEmpty() && !isBare() && !evenIfEmpty)) {
            return new JsonObject();
        }
        // The copy stays when its last note goes, so that the record can never again be bare.
        wanted.addProperty(KEY, key == null ? keyOfCopy : key.id());
        if (bound(wanted).equals(primary.statusText(Marks.RECORDS, names.get(0)))) {
            return new JsonObject();
        }
        return Trees.holding("status", Trees.holding(Marks.RECORDS, Trees.of(names.get(0), bound(wanted))));
    }

    /** Returns whether the primary has room for a patch of its annotations, and for so many bytes more. */
    public boolean hasRoomFor(JsonObject patch, int more) {
        Map<String, String> all = primary.annotations();
        Trees.object(patch, "metadata", "annotations")
                .asMap()
                .forEach((key, value) ->
                        all.compute(key, (same, old) -> value.isJsonNull() ? null : value.getAsString()));
        return all.entrySet().stream()
                                .mapToLong(each -> (each.getKey() + each.getValue()).getBytes(UTF_8).length)
                                .sum()
                        + more
                <= ROOM;
    }

    StoredObject primary() {
        return primary;
    }

    Map<NoteId, JsonObject> annotated() {
        return annotated;
    }

    Map<NoteId, JsonObject> copied() {
        return copied;
    }

    /** Returns the notes whose annotations are not JSON. */
    Set<NoteId> unreadable() {
        return unreadable;
    }

    /** Returns whether it has annotations that nobody has signed, and a status that could have a copy and has none. */
    public boolean isBare() {
        return hasCopy && copy.isEmpty() && Trees.text(seal, KEY).isEmpty() && needsKey();
    }

    boolean lists(NoteId id) {
        return seal.has(id.toString());
    }

    boolean isSigned(NoteId id, RecordKey key) {
        return key.hasSigned(signed(id, requireNonNull(annotated.get(id))), Trees.text(seal, id.toString()));
    }

    /** Returns whether this key has signed the annotations, but for another primary. */
    boolean isCopiedFromAnother(RecordKey key) {
        return Trees.text(seal, KEY).equals(key.id())
                && !key.hasSigned(signed(SEAL, new JsonObject()), Trees.text(seal, SEAL.toString()));
    }

    // The reconciler's name is left out so that a rename keeps the signatures, and the UID so that a restore does.
    private String signed(NoteId id, JsonObject note) {
        return String.join(
                "\n",
                primary.kind().group(),
                primary.kind().name(),
                Marks.name(primary.ref()),
                id.toString(),
                note.toString());
    }

    private void readAnnotation(String reconciler, String key, String value) {
        Matcher parts = key.startsWith(reconciler) ? Marks.NOTE.matcher(key) : null;
        if (parts != null && parts.matches() && parts.group(1).equals(reconciler)) {
            NoteId id = new NoteId(parts.group(2), parts.group(3));
            JsonObject note = parse(value);
            annotations.put(key, value);
            if (note == null) {
                unreadable.add(id);
            } else if (isForThisPrimary(note)) {
                annotated.putIfAbsent(id, note);
            }
        }
    }

    /**
     * Returns whether a part of the record was written for this primary, and not copied from another's manifest. It
     * also removes the primary's name from the part.
     */
    private boolean isForThisPrimary(JsonObject part) {
        return Trees.text(part.remove(FOR)).equals(Marks.name(primary.ref()));
    }

    private String bound(JsonObject part) {
        JsonObject named = part.deepCopy();
        named.addProperty(FOR, Marks.name(primary.ref()));
        return named.toString();
    }

    private static @Nullable JsonObject parse(String text) {
        try {
            return Trees.object(Trees.parse(text));
        } catch (JsonParseException | UnfitObjectException e) {
            return null;
        }
    }
}
