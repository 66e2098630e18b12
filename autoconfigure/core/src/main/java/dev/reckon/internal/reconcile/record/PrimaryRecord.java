package dev.reckon.internal.reconcile.record;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Migration;
import dev.reckon.internal.decide.NoteId;
import dev.reckon.internal.decide.RecordKey;
import dev.reckon.internal.decide.RecordRules;
import dev.reckon.internal.decide.StoredRecord;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The record of one primary during a pass. A note is stored, in every place that holds it, before its call returns. */
public final class PrimaryRecord {

    /** Ends the pass of a primary whose record may be forged. */
    public static final class NotTrusted extends RuntimeException {
        private static final long serialVersionUID = 1L;

        NotTrusted(String message) {
            super(message, null, false, false);
        }
    }

    /**
     * The record as a pass left it.
     *
     * @param noRoom whether the CRD has dropped the copy in the status, so that it is not sent with every pass
     */
    public record Memo(Map<NoteId, JsonObject> notes, boolean noRoom) {
        private static final Memo EMPTY = new Memo(Map.of(), false);
    }

    private final PrimaryWriter primary;
    private final OperatorSpec spec;
    private final RecordKeys keys;
    private final Fence fence;
    private @Nullable Map<NoteId, JsonObject> notes;
    private boolean noRoom;
    private boolean refused;
    private RecordRules.@Nullable Trusted trusted;

    /** @param previous null for the first pass of a term */
    public PrimaryRecord(
            PrimaryWriter primary,
            OperatorSpec spec,
            RecordKeys keys,
            Fence fence,
            @Nullable Memo previous,
            boolean resync) {
        this.primary = primary;
        this.spec = spec;
        this.keys = keys;
        this.fence = fence;
        this.notes = previous == null ? null : previous.notes();
        this.noRoom = previous != null && previous.noRoom() && !resync;
    }

    /** Returns one with the same notes, whose writes go to another writer. */
    public PrimaryRecord writingTo(PrimaryWriter other) {
        return new PrimaryRecord(other, spec, keys, fence, memo(), false);
    }

    /** Works out which notes count, and puts back whatever part of the record is missing or altered. */
    public void open() {
        StoredRecord stored = stored();
        Predicate<NoteId> vouched = vouchedFor(stored);
        RecordRules.Trusted found = decide(stored, vouched, false);
        found = found.doubtful().isEmpty() ? found : decide(stored, vouched, true);
        trusted = found;
        notes = found.notes();
        if (stored.isPresent() || !found.notes().isEmpty()) {
            store();
        }
    }

    /** Stores the copy in the status if the server has refused that earlier in the pass. */
    public void finish() {
        if (refused) {
            store();
        }
    }

    /** Throws unless every note on the primary either counts or is known to be someone else's. */
    public void requireTrusted() {
        RecordRules.Trusted found = requireNonNull(trusted);
        if (!found.unreadable().isEmpty()) {
            throw new TerminalException("The annotation "
                    + annotation(found.unreadable().iterator().next()) + " is not JSON. Restore or remove it.");
        } else if (!found.doubtful().isEmpty()) {
            throw new NotTrusted(
                    "The annotation " + annotation(found.doubtful().iterator().next())
                            + " is not signed with this operator's key, so it is not used and nothing is made in its place. If it is true, an administrator can "
                            + keys.cure(primary.current()) + ". If it is not, remove it.");
        }
    }

    public @Nullable Memo memo() {
        return notes == null ? null : notes.isEmpty() && !noRoom ? Memo.EMPTY : new Memo(notes, noRoom);
    }

    public String annotation(NoteId id) {
        return id.annotation(spec.name());
    }

    /** Returns a copy of a note, or null if there is none. */
    public @Nullable JsonObject get(NoteId id) {
        JsonObject note = notes().get(id);
        return note == null ? null : note.deepCopy();
    }

    /** Returns the notes of a topic by their names. They must not be changed. */
    public Map<String, JsonObject> all(String topic) {
        Map<String, JsonObject> all = new TreeMap<>();
        notes().forEach((id, note) ->
                all.compute(id.name(), (name, known) -> id.topic().equals(topic) ? note : known));
        return all;
    }

    /** Stores a note, unless the primary has been edited or deleted during the pass, which then ends. */
    public void put(NoteId id, JsonObject note) {
        change(changed -> changed.put(id, note.deepCopy()), false);
    }

    /** As {@link #put}, for what stays true whatever has happened to the primary. Null removes the note. */
    public void putRegardless(NoteId id, @Nullable JsonObject note) {
        change(changed -> changed.compute(id, (same, old) -> note == null ? null : note.deepCopy()), true);
    }

    public void remove(Collection<NoteId> ids) {
        change(changed -> changed.keySet().removeAll(ids), false);
    }

    private void change(Consumer<Map<NoteId, JsonObject>> edit, boolean regardless) {
        Map<NoteId, JsonObject> changed = new HashMap<>(notes());
        edit.accept(changed);
        if (!changed.equals(notes())) {
            noRoom = false;
            store(changed, regardless);
            notes = changed;
        }
    }

    /** What is in doubt is left exactly as it is, since the key that signed it may yet be restored. */
    private void store() {
        if (requireNonNull(trusted).doubtful().isEmpty() && trusted.unreadable().isEmpty()) {
            store(notes(), false);
        }
    }

    /** The status goes first, so that after a crash in between, the copy that wins is also the newer one. */
    private void store(Map<NoteId, JsonObject> wanted, boolean regardless) {
        RecordKey key = wanted.keySet().stream().anyMatch(NoteId::isSigned) ? keys.obtain(fence) : null;
        storeCopy(wanted, key, regardless);
        primary.patchNow(false, () -> stored().annotationPatch(wanted, key, keys.seals()), regardless);
    }

    private void storeCopy(Map<NoteId, JsonObject> wanted, @Nullable RecordKey key, boolean regardless) {
        if (!keys.seals() || noRoom) {
            return;
        }
        try {
            primary.patchNow(true, () -> stored().statusPatch(wanted, key), regardless);
            noRoom = !stored().statusPatch(wanted, key).isEmpty();
        } catch (ApiFailure failure) {
            // A schema may demand fields that only the reconciler's own status brings. The pass tries again at its end.
            if (!failure.is(ApiFailure.Meaning.INVALID)) {
                throw failure;
            }
            refused = true;
        }
    }

    private Predicate<NoteId> vouchedFor(StoredRecord stored) {
        boolean first = notes == null;
        if (keys.trustsAll(primary.current(), first)) {
            return id -> true;
        } else if (!stored.isBare()) {
            return id -> false;
        }
        String reason = Trees.text(Conditions.find(primary.current().tree("status"), spec.condition()), "reason");
        Set<NoteId> inherited = first ? Migration.inheritedNotes(stored, reason, () -> keys.find(false)) : Set.of();
        if (inherited.isEmpty()) {
            // The copy shows later passes that this primary has been looked at, or a restart would make a forgery
            // count.
            storeCopy(notes(), null, false);
        }
        return inherited::contains;
    }

    private RecordRules.Trusted decide(StoredRecord stored, Predicate<NoteId> vouched, boolean anew) {
        return RecordRules.decide(
                stored, new RecordRules.Facts(stored.needsKey() ? keys.find(anew) : null, vouched, notes));
    }

    private StoredRecord stored() {
        return new StoredRecord(primary.current(), spec.names(), hasCopy());
    }

    // With no subresource the author can write the status. With no condition the operator may lack the right to.
    private boolean hasCopy() {
        return primary.hasStatusSubresource() && spec.keepsCondition();
    }

    private Map<NoteId, JsonObject> notes() {
        return requireNonNullElse(notes, Map.of());
    }
}
