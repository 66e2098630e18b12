package dev.reckon.internal.reconcile.record;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which notes of a stored record count. The author of a resource can erase, copy and forge its annotations, and
 * a backup drops its status, so neither is enough alone.
 */
public final class RecordRules {
    /** The reason of the condition while a record is in doubt. */
    public static final String NOT_TRUSTED = "RecordNotTrusted";

    /**
     * What is known besides the primary.
     *
     * @param key null if there is none yet
     * @param vouched tells which notes count with no signature
     * @param lastKnown the notes as the previous pass of this leader left them; null if there was none
     */
    public record Facts(
            @Nullable RecordKey key,
            Predicate<NoteId> vouched,
            @Nullable Map<NoteId, JsonObject> lastKnown) {}

    /**
     * The record as it counts.
     *
     * @param doubtful the notes that may be true and may be forged. They are not used, and not made a second time.
     * @param unreadable the notes that are not JSON, and of which there is no other copy
     */
    public record Trusted(Map<NoteId, JsonObject> notes, Set<NoteId> doubtful, Set<NoteId> unreadable) {}

    private RecordRules() {}

    public static Trusted decide(StoredRecord stored, Facts facts) {
        RecordKey key = facts.key();
        boolean copy = key != null && stored.isCopiedFromAnother(key);

        Map<NoteId, JsonObject> notes = new TreeMap<>(requireNonNullElse(facts.lastKnown(), Map.of()));
        Set<NoteId> doubtful = new TreeSet<>();
        // Later sources override earlier ones. The status comes last, because it is written first and only by the
        // operator.
        (copy ? Map.<NoteId, JsonObject>of() : stored.annotated()).forEach((id, note) -> {
            if (!id.isSigned() || (key != null && stored.isSigned(id, key))) {
                notes.put(id, note);
            } else if (facts.vouched().test(id)) {
                notes.putIfAbsent(id, note);
            } else if (!id.equals(NoteId.ENTRIES)) {
                // The keys of status entries are left out, and so dropped: forged ones would remove other controllers'
                // entries, and the next pass claims the true ones again.
                doubtful.add(id);
            }
        });
        notes.putAll(stored.copied());
        doubtful.removeAll(notes.keySet());

        notes.entrySet()
                .removeIf(note -> wasRemovedOnPurpose(stored, note.getKey(), note.getValue())
                        || wasForgotten(stored, note.getKey(), note.getValue()));
        Set<NoteId> unreadable = new TreeSet<>(stored.unreadable());
        unreadable.removeAll(notes.keySet());
        return new Trusted(notes, doubtful, unreadable);
    }

    /**
     * Returns whether a person has removed one annotation, to run a Job again, to have a {@code once} child made again,
     * or to give up a claim, a cluster or a call that has no result. {@code kubectl replace} looks different, because
     * it removes the signatures too. A call that has a result is never given up in this way.
     */
    private static boolean wasRemovedOnPurpose(StoredRecord stored, NoteId id, JsonObject note) {
        return stored.lists(id)
                && !stored.annotated().containsKey(id)
                && !stored.unreadable().contains(id)
                && (!id.isSigned()
                        || id.topic().equals(NoteId.CLUSTER)
                        || id.topic().equals(NoteId.CLAIM)
                        || (id.topic().equals(NoteId.REMEMBERED) && !note.has("value") && note.has("key")));
    }

    /**
     * Returns whether a note is of a call that the status has dropped since, and has come back with an old annotation.
     */
    private static boolean wasForgotten(StoredRecord stored, NoteId id, JsonObject note) {
        return id.topic().equals(NoteId.REMEMBERED)
                && !stored.copied().containsKey(id)
                && Trees.number(note, 0, "round") < Trees.number(stored.copied().get(NoteId.ROUND), 0, "round");
    }
}
