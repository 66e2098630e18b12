package dev.reckon.internal.decide;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.Map;
import java.util.Optional;

/**
 * All that has to be guessed about a child of stored format 1. It names neither its primary nor the children that it
 * came after, and it gets format 2 only with a write that is made anyway, so that an upgrade writes nothing.
 */
final class FormatOne {
    private FormatOne() {}

    static boolean isUsedBy(Map<String, String> annotations) {
        return !annotations.containsKey(Marks.OWNER_API_VERSION);
    }

    /** Returns whether a child came after something, and does not say what. */
    static boolean hidesNeeds(StoredObject child) {
        return !child.annotations().containsKey(Marks.AFTER)
                && Placement.storedOn(child).order() > 0;
    }

    /**
     * Format 1 did not store the option {@code PRUNE}. A child that holds data and is marked as prunable must have had
     * it.
     */
    static boolean impliesPruneOption(KindId kind) {
        return Stake.holdsData(kind);
    }

    static boolean mayHaveComeAfter(Placement child, Placement other) {
        return other.order() < child.order();
    }

    /**
     * Returns whether a child of format 1 is known to use no leftover. If it is up to date, it uses only what the pass
     * has declared.
     */
    static boolean showsAllNeeds(Existing child, boolean upToDate) {
        return child.needs() == null && upToDate;
    }

    /** A child cannot have come after one that was created since it was last applied. */
    static boolean isNewTo(StoredObject child, Wanted.Need need, String manager) {
        ManagedFields applied = child.appliedBy(manager);
        String writtenAt = applied == null ? child.metadataText("creationTimestamp") : applied.time();
        return need.createdAt() == null || need.createdAt().compareTo(writtenAt) > 0;
    }

    /**
     * Returns the primary of a restored child. All there is to go by is a generated name that is made of the primary's.
     */
    static Optional<Ref> heirOf(StoredObject child) {
        String prefix = child.metadataText("generateName");
        return prefix.endsWith("-")
                ? Optional.of(new Ref(child.ref().namespace(), prefix.substring(0, prefix.length() - 1)))
                : Optional.empty();
    }

    /** Returns whether an object with a declared child's name may be that child, restored under another UID. */
    static boolean mayBeRestored(StoredObject holder, Ownership ownership) {
        return !holder.hasController()
                && ownership.hasOurLabel(holder)
                && OwnerMark.storedOn(holder) == null
                && holder.annotations().containsKey(Marks.ORDER)
                && holder.ref().name().contains(ownership.owner().ref().name());
    }
}
