package dev.reckon.internal.reconcile.record;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The record of one primary during a pass. A note is stored, in every place that holds it, before its call returns. */
public final class PrimaryRecord implements Notes {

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
    private final TrackedReads reads;
    private final OperatorSpec spec;
    private final RecordKeys keys;
    private final Fence fence;
    private @Nullable Map<NoteId, JsonObject> notes;
    private boolean noRoom;
    private boolean refused;
    private boolean evenIfEmpty;
    private final boolean resync;
    private RecordRules.@Nullable Trusted trusted;

    /** @param previous null for the first pass of a term */
    public PrimaryRecord(
            PrimaryWriter primary,
            TrackedReads reads,
            RecordKeys keys,
            Fence fence,
            @Nullable Memo previous,
            boolean resync) {
        this.primary = primary;
        this.reads = reads;
        this.resync = resync;
        this.spec = reads.feeds().spec();
        this.keys = keys;
        this.fence = fence;
        this.notes = previous == null ? null : previous.notes();
        this.noRoom = previous != null && previous.noRoom() && !resync;
    }

    /** Returns one with the same notes, whose writes go to another writer. */
    public PrimaryRecord writingTo(PrimaryWriter other) {
        return new PrimaryRecord(other, reads, keys, fence, memo(), false);
    }

    /** Works out which notes count, and puts back whatever part of the record is missing or altered. */
    public void open() {
        StoredRecord stored = stored();
        Predicate<NoteId> vouched = vouchedFor(stored);
        RecordRules.Trusted found = decide(stored, vouched, false);
        found = found.doubtful().isEmpty() ? found : decide(stored, vouched, true);
        trusted = found;
        notes = Migration.withoutForgotten(found.notes());
        if (stored.isPresent() || !found.notes().isEmpty()) {
            store();
        }
    }

    /**
     * Gives a primary that has not got as far as {@code remember} an empty copy. Otherwise a note that its author adds
     * could pass for one from a release with no signatures.
     */
    public void markAsSeen() {
        evenIfEmpty = trusted != null
                && !isInDoubt()
                && hasCopy()
                && !primary.current().isDeleting()
                && primary.current().statusText(Marks.RECORDS, spec.name()).isEmpty()
                && reads.feeds().calls().remembers();
        if (evenIfEmpty) {
            storeCopy(notes(), null, true);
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

    /**
     * Returns whether a note is in doubt. The record is then left exactly as it is, since the key that signed it may
     * yet be restored.
     */
    public boolean isInDoubt() {
        return trusted != null
                && !(trusted.doubtful().isEmpty() && trusted.unreadable().isEmpty());
    }

    /** Throws unless the primary's annotations have room for so many bytes more. */
    public void requireRoom(int bytes) {
        requireRoom(stored().annotationPatch(notes(), null, false), bytes);
    }

    private void requireRoom(JsonObject patch, int more) {
        if (!stored().hasRoomFor(patch, more)) {
            throw new TerminalException(
                    "The annotations of " + primary.current()
                            + " have no room for one more note of its record, as Kubernetes allows 256 KB in all. Remove large annotations from it, or let it make fewer things.");
        }
    }

    public @Nullable Memo memo() {
        return notes == null ? null : notes.isEmpty() && !noRoom ? Memo.EMPTY : new Memo(notes, noRoom);
    }

    @Override
    public String annotation(NoteId id) {
        return id.annotation(spec.name());
    }

    @Override
    public @Nullable JsonObject get(NoteId id) {
        JsonObject note = notes().get(id);
        return note == null ? null : note.deepCopy();
    }

    @Override
    public Map<String, JsonObject> all(String topic) {
        Map<String, JsonObject> all = new TreeMap<>();
        notes().forEach((id, note) ->
                all.compute(id.name(), (name, known) -> id.topic().equals(topic) ? note : known));
        return all;
    }

    @Override
    public void putRegardless(Map<NoteId, ? extends @Nullable JsonObject> edits) {
        change(edits, true);
    }

    @Override
    public void putAll(Map<NoteId, ? extends @Nullable JsonObject> edits) {
        change(edits, false);
    }

    public Set<NoteId> ids() {
        return notes().keySet();
    }

    private void change(Map<NoteId, ? extends @Nullable JsonObject> edits, boolean regardless) {
        if (!isInDoubt()
                && !edits.entrySet().stream()
                        .allMatch(edit -> Objects.equals(notes().get(edit.getKey()), edit.getValue()))) {
            Map<NoteId, JsonObject> changed = new HashMap<>(notes());
            edits.forEach((id, note) -> changed.compute(id, (same, old) -> note == null ? null : note.deepCopy()));
            if (!regardless
                    && !notes().keySet().containsAll(changed.keySet())
                    && !primary.current().isDeleting()) {
                requireRoom(stored().annotationPatch(changed, null, false), 0);
            }
            noRoom = false;
            try {
                store(changed, true, regardless);
            } catch (Superseded overtaken) {
                // The copy may be stored by now. It would tell a later pass of a step that this one never took.
                storeCopy(notes(), null, true);
                throw overtaken;
            }
            notes = changed;
        }
    }

    private void store() {
        if (!isInDoubt()) {
            store(notes(), resync, false);
        }
    }

    /**
     * The status goes first, so that after a crash in between, the copy that wins is also the newer one. What the
     * annotations have no room for lives on in that copy and in memory.
     *
     * @param readKey whether to make sure that the key is still the stored one
     */
    private void store(Map<NoteId, JsonObject> wanted, boolean readKey, boolean regardless) {
        RecordKey key = wanted.keySet().stream().anyMatch(NoteId::isSigned) ? keys.obtain(reads, readKey, fence) : null;
        storeCopy(wanted, key, regardless);
        primary.patchNow(
                false,
                () -> {
                    StoredRecord stored = stored();
                    JsonObject patch = stored.annotationPatch(wanted, key, keys.seals());
                    return patch.isEmpty() || stored.hasRoomFor(patch, 0) ? patch : new JsonObject();
                },
                regardless);
    }

    private void storeCopy(Map<NoteId, JsonObject> wanted, @Nullable RecordKey key, boolean regardless) {
        if (!keys.seals() || noRoom) {
            return;
        }
        try {
            primary.patchNow(true, () -> stored().statusPatch(wanted, key, evenIfEmpty), regardless);
            noRoom = !stored().statusPatch(wanted, key, evenIfEmpty).isEmpty();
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
        String reason = Conditions.text(primary.current().tree("status"), spec.condition(), "reason");
        Set<NoteId> inherited =
                first ? Migration.inheritedNotes(stored, reason, () -> keys.find(reads, false)) : Set.of();
        if (inherited.isEmpty()) {
            // The copy shows later passes that this primary has been looked at, or a restart would make a forgery
            // count.
            storeCopy(notes(), null, false);
        }
        return inherited::contains;
    }

    private RecordRules.Trusted decide(StoredRecord stored, Predicate<NoteId> vouched, boolean anew) {
        return RecordRules.decide(
                stored, new RecordRules.Facts(stored.needsKey() ? keys.find(reads, anew) : null, vouched, notes));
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
