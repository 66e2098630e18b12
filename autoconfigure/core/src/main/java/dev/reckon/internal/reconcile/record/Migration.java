package dev.reckon.internal.reconcile.record;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings what earlier releases stored to today's form, whenever it turns up, which may be out of a backup. No other
 * code knows the old forms. It changes only marks and the record, so no Pod restarts.
 */
public final class Migration {
    /** The end of the type of a condition that formats 2 and 3 kept on primaries, and that is removed. */
    public static final String DROPPED_CONDITION = "ChildrenKept";
    /** The start of that condition's reasons, which tells it from a reconciler's own of that type. */
    public static final String DROPPED_REASON = "PassDidNothing";

    private Migration() {}

    /** Returns whether a child lacks marks that format 2 added. A later release may have given it only some. */
    public static boolean isDue(StoredObject child) {
        Map<String, String> marks = child.annotations();
        return marks.containsKey(Marks.ORDER)
                && (!marks.containsKey(Marks.OWNER_API_VERSION)
                        || (!marks.containsKey(Marks.AFTER) && !"0".equals(marks.get(Marks.ORDER))));
    }

    /**
     * Returns the merge patch that gives a child the marks that it lacks.
     *
     * @param siblings all children of its primary
     */
    public static JsonObject patch(StoredObject child, Collection<StoredObject> siblings, Ownership ownership) {
        Placement placement = Placement.storedOn(child);
        JsonObject marks = Trees.of(
                Marks.SELF, Marks.name(child.ref()),
                Marks.OWNER, OwnerMark.of(ownership.owner()).stored(),
                Marks.OWNER_API_VERSION, ownership.owner().kind().apiVersion());
        // Format 1 did not store the option PRUNE. Built-in data that is marked as prunable must have had it.
        if (placement.mayPrune()
                && Stake.holdsData(child.kind())
                && child.kind().isBuiltIn()) {
            marks.addProperty(Marks.ALWAYS_PRUNE, "true");
        }
        if (!"0".equals(child.annotations().get(Marks.ORDER))) {
            Needs needs = possibleNeeds(child, placement.order(), siblings, ownership);
            marks.addProperty(Marks.AFTER, Needs.join(needs.current()));
            marks.addProperty(Marks.WAS_AFTER, Needs.join(needs.former()));
        }
        marks.keySet().removeAll(child.annotations().keySet());
        return Trees.holding("metadata", Trees.holding("annotations", marks));
    }

    /**
     * Returns whether an object that does not name its primary is a child of format 1, restored with this primary under
     * another UID. Only its name says so.
     *
     * @param lives tells whether a primary with a UID exists
     */
    public static boolean isRestored(StoredObject object, Ownership ownership, Predicate<@Nullable String> lives) {
        Ref primary = ownership.owner().ref();
        return !object.hasController()
                && !object.isDeleting()
                && ownership.hasOurLabel(object)
                && object.annotations().containsKey(Marks.ORDER)
                && OwnerMark.storedOn(object) == null
                && (object.ref().name().contains(primary.name())
                        || byGeneratedName(object).equals(Optional.of(primary)))
                && !lives.test(object.ownerUid());
    }

    /** As {@link OwnerMark#heirOf}, also for a child of format 1, which does not name its primary. */
    public static Optional<Ref> heirOf(StoredObject child) {
        return !child.hasController()
                        && child.annotations().containsKey(Marks.ORDER)
                        && OwnerMark.storedOn(child) == null
                ? byGeneratedName(child)
                : OwnerMark.heirOf(child);
    }

    private static Optional<Ref> byGeneratedName(StoredObject child) {
        String prefix = child.metadataText("generateName");
        return prefix.endsWith("-")
                ? Optional.of(new Ref(child.ref().namespace(), prefix.substring(0, prefix.length() - 1)))
                : Optional.empty();
    }

    /**
     * Returns the notes that format 2, which had no signatures, has left on a primary. They count, and so get signed.
     * Anyone can write such a note, so the status has to show that a pass has seen the primary and did not doubt it.
     *
     * @param reason that of the reconciler's condition; empty if it has none
     * @param key asked only if there are such notes. It gives null if none has been made yet.
     */
    public static Set<NoteId> inheritedNotes(StoredRecord stored, String reason, Supplier<@Nullable RecordKey> key) {
        if (!stored.isBare() || reason.isEmpty() || reason.equals(RecordRules.NOT_TRUSTED)) {
            return Set.of();
        }
        RecordKey known = key.get();
        Set<NoteId> notes = new HashSet<>(stored.annotated().keySet());
        // Status entries came with format 3.
        notes.remove(NoteId.ENTRIES);
        return known == null || known.isYoungerThan(stored.primary()) ? notes : Set.of();
    }

    /**
     * Returns a record's notes with no trace of forgotten names, for which formats 2 and 3 kept a note with only a
     * round.
     */
    public static Map<NoteId, JsonObject> withoutForgotten(Map<NoteId, JsonObject> notes) {
        Map<NoteId, JsonObject> kept = new HashMap<>(notes);
        notes.forEach((id, note) -> {
            if (id.topic().equals(NoteId.REMEMBERED) && !note.has("key") && !note.has("value")) {
                long round = Math.max(Trees.number(note, 0, "round"), Trees.number(kept.get(NoteId.ROUND), 0, "round"));
                kept.remove(id);
                kept.put(NoteId.ROUND, Trees.holding("round", new JsonPrimitive(round)));
            }
        });
        return kept;
    }

    /** Returns whether a Lease that does not state its scope, as none did before format 4, is an application's. */
    public static boolean isLeaseOf(StoredObject lease, Settings.Workstation workstation) {
        // Both the default name and the chart's have the application's in them.
        return lease.ref().name().equals(workstation.lease().name())
                || (!workstation.application().isEmpty()
                        && lease.isManagedBy(Marks.MANAGER)
                        && lease.ref().name().contains(workstation.application()));
    }

    /**
     * Format 1 stored only an order, so a child may use any sibling of a lower one. A sibling that is newer than the
     * child's last apply cannot have been ready for it.
     */
    private static Needs possibleNeeds(
            StoredObject child, int order, Collection<StoredObject> siblings, Ownership ownership) {
        ManagedFields applied = child.appliedBy(ownership.manager());
        String writtenAt = applied == null ? child.metadataText("creationTimestamp") : applied.time();
        Needs needs = new Needs(new HashSet<>(), new HashSet<>());
        for (StoredObject sibling : siblings) {
            Placement placement = Placement.storedOn(sibling);
            if (placement.wasDeclared() && placement.order() < order) {
                boolean newer = sibling.metadataText("creationTimestamp").compareTo(writtenAt) > 0;
                (newer ? needs.former() : needs.current())
                        .add(Needs.mark(sibling.key(), ownership.owner().ref()));
            }
        }
        return needs;
    }
}
