package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes every deletion that the reconciler did not ask for by name, and announces it in the log and in an Event. */
final class ChildRemover {
    private static final Logger LOG = LoggerFactory.getLogger(ChildRemover.class);
    private static final int MOST_ATTEMPTS = 4;
    private static final int MOST_NAMED = 8;

    private final Caches caches;
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final EventRecorder events;
    private final Redactor redactor;

    ChildRemover(
            Caches caches,
            ObjectWriter writer,
            PrimaryWriter primary,
            Ownership ownership,
            EventRecorder events,
            Redactor redactor) {
        this.caches = caches;
        this.writer = writer;
        this.primary = primary;
        this.ownership = ownership;
        this.events = events;
        this.redactor = redactor;
    }

    /** Deletes undeclared children. Returns one whose end it waits for, or null if all are gone. */
    @Nullable
    StoredObject prune(List<StoredObject> children) {
        confirmNotOrphaned(children);
        return remove(children, "Pruned", "it is no longer declared");
    }

    /** As {@link #prune}, for a primary that is being deleted. */
    @Nullable
    StoredObject tearDown(List<StoredObject> children) {
        return remove(children, "TornDown", ownership.owner() + " is being deleted");
    }

    /** Deletes an object that is to be created anew, unless it has changed. */
    void makeWay(StoredObject object, String why) {
        confirmNotOrphaned(List.of(object));
        List<StoredObject> deleted = new ArrayList<>();
        try {
            send(object, deleted);
        } finally {
            announce(deleted, "Recreating", why);
        }
    }

    /** Orphaning leaves no trace on a child with no reference, and the primary's watch may be behind. */
    private void confirmNotOrphaned(List<StoredObject> children) {
        if (children.stream().anyMatch(child -> !child.hasController() && !child.isDeleting())) {
            primary.confirmAlive();
        }
    }

    /** Deletes in the reverse of the stored order, as far as it can without waiting. */
    private @Nullable StoredObject remove(List<StoredObject> children, String reason, String why) {
        SortedMap<Integer, List<StoredObject>> levels = new TreeMap<>(Comparator.reverseOrder());
        children.forEach(
                child -> levels.computeIfAbsent(Placement.storedOn(child).order(), order -> new ArrayList<>())
                        .add(child));
        List<StoredObject> deleted = new ArrayList<>();
        try {
            for (List<StoredObject> level : levels.values()) {
                level.sort(Comparator.comparing(StoredObject::key));
                StoredObject lingering = null;
                for (StoredObject child : level) {
                    StoredObject left = delete(child, deleted);
                    lingering = lingering == null ? left : lingering;
                }
                if (lingering != null) {
                    return lingering;
                }
            }
            return null;
        } finally {
            announce(deleted, reason, why);
        }
    }

    // Locked on the version, since a stale copy may hide that the child was orphaned, retained or handed on.
    private @Nullable StoredObject delete(StoredObject child, List<StoredObject> deleted) {
        StoredObject state = child;
        for (int attempt = 1; !state.isDeleting(); attempt++) {
            try {
                return send(state, deleted);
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

    private @Nullable StoredObject send(StoredObject object, List<StoredObject> deleted) {
        try {
            StoredObject left = writer.delete(object, true);
            deleted.add(object);
            return left;
        } catch (ApiFailure failure) {
            // If it did land, no later pass would say so.
            if (failure.is(ApiFailure.Meaning.UNKNOWN)) {
                deleted.add(object);
            }
            throw failure;
        }
    }

    /** One Event for all, since a primary may raise only so many. */
    private void announce(List<StoredObject> deleted, String reason, String why) {
        if (deleted.isEmpty()) {
            return;
        }
        String because = Texts.shorten(redactor.clean(why));
        deleted.forEach(child -> LOG.info("Deleting {}, because {}.", child, because));
        String names =
                deleted.stream().limit(MOST_NAMED).map(StoredObject::toString).collect(Collectors.joining(", "));
        String more = deleted.size() > MOST_NAMED ? " and " + (deleted.size() - MOST_NAMED) + " more" : "";
        events.raise(
                ownership.owner(),
                false,
                reason,
                Texts.shorten("Deleting " + names + more + (deleted.size() > 1 ? ", each" : ",") + " because " + because
                        + "."));
    }
}
