package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Deletes children in the reverse of the order that is stored on them. */
final class ChildRemover {
    private static final int MOST_ATTEMPTS = 4;

    private final Caches caches;
    private final ObjectWriter writer;
    private final Ownership ownership;

    ChildRemover(Caches caches, ObjectWriter writer, Ownership ownership) {
        this.caches = caches;
        this.writer = writer;
        this.ownership = ownership;
    }

    /** Deletes as far as it can without waiting. Returns a child whose end it waits for, or null if all are gone. */
    @Nullable
    StoredObject remove(List<StoredObject> children) {
        SortedMap<Integer, List<StoredObject>> levels = new TreeMap<>(Comparator.reverseOrder());
        children.forEach(
                child -> levels.computeIfAbsent(Placement.storedOn(child).order(), order -> new ArrayList<>())
                        .add(child));
        for (List<StoredObject> level : levels.values()) {
            level.sort(Comparator.comparing(StoredObject::key));
            StoredObject lingering = null;
            for (StoredObject child : level) {
                StoredObject left = delete(child);
                lingering = lingering == null ? left : lingering;
            }
            if (lingering != null) {
                return lingering;
            }
        }
        return null;
    }

    // Locked on the version, since a stale copy may hide that the child was orphaned, retained or handed on.
    private @Nullable StoredObject delete(StoredObject child) {
        StoredObject state = child;
        for (int attempt = 1; !state.isDeleting(); attempt++) {
            try {
                return writer.delete(state, true);
            } catch (ApiFailure failure) {
                if (!failure.is(ApiFailure.Meaning.CONFLICT)) {
                    throw failure;
                }
                state = caches.readLive(child.kind(), child.ref());
                if (state == null || !state.uid().equals(child.uid()) || !ownership.isOurs(state)) {
                    return null;
                } else if (attempt == MOST_ATTEMPTS
                        || ownership.isStripped(state)
                        || !Placement.storedOn(state).equals(Placement.storedOn(child))) {
                    throw new Superseded(child + " changed while it was to be deleted.");
                }
            }
        }
        return state;
    }
}
