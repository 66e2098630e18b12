package dev.reckon.internal.cache;

import dev.reckon.Ref;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one scope. It holds what the watch has delivered, up to one version, and above that the newer states
 * that were learnt some other way. Such a state is dropped as soon as the watch passes it. Not thread-safe.
 */
final class Store {
    // A state outside the selector is kept too, to hide the older one that the watch still shows.
    record Ahead(StoredObject object, boolean selected, long since) {}

    private static final int MOST_DEPARTED = 1024;

    final Scope scope;
    // Its watch may still deliver a few events after that.
    boolean removed;
    private Map<Ref, StoredObject> observed = new HashMap<>();
    private final Map<Ref, Ahead> ahead = new HashMap<>();
    private final PriorityQueue<Ahead> oldestFirst = new PriorityQueue<>(
            (a, b) -> Versions.compare(a.object().version(), b.object().version()));
    private final Map<Index, IndexTable> indexes = new HashMap<>();
    private final SyncState sync;
    // The last states of deleted objects, the oldest first. Null unless someone wants them.
    private @Nullable Map<Ref, StoredObject> departed;
    private String version = "";
    private volatile boolean ordered = true;

    Store(Scope scope, SyncState sync) {
        this.sync = sync;
        this.scope = scope;
    }

    /** Returns the version up to which the watch has delivered; empty before the first list. */
    String version() {
        return version;
    }

    /** Returns whether versions are numbers. If not, nothing can be laid over the watch, and readers must list anew. */
    boolean isOrdered() {
        return ordered;
    }

    boolean hasListedSince(long time) {
        return sync.hasListedSince(time);
    }

    int size() {
        return observed.size();
    }

    @Nullable
    StoredObject get(Ref ref) {
        Ahead newer = ahead.get(ref);
        if (newer == null) {
            return observed.get(ref);
        }
        return newer.selected() ? newer.object() : null;
    }

    @Nullable
    StoredObject observed(Ref ref) {
        return observed.get(ref);
    }

    /** Returns what the watch has delivered, unless a newer state is on its way. */
    @Nullable
    StoredObject settled(Ref ref) {
        return ahead.containsKey(ref) ? null : observed.get(ref);
    }

    void keepDepartures() {
        departed = departed != null ? departed : new LinkedHashMap<>();
    }

    @Nullable
    StoredObject departed(Ref ref) {
        return departed == null ? null : departed.get(ref);
    }

    List<StoredObject> list() {
        Set<Ref> refs = new HashSet<>(observed.keySet());
        refs.addAll(ahead.keySet());
        return resolve(refs);
    }

    /** Returns the objects that are known to be under a value. */
    List<StoredObject> indexed(Index index, String value) {
        return resolve(table(index).get(value));
    }

    /** Returns the objects whose values are not known yet. */
    List<StoredObject> unindexed(Index index) {
        return resolve(table(index).unindexed());
    }

    /** Takes the values of a state, unless the object has changed since. */
    void index(Index index, StoredObject object, Collection<String> values) {
        StoredObject now = get(object.ref());
        if (now != null && now.version().equals(object.version()) && now.uid().equals(object.uid())) {
            table(index).put(object.ref(), values);
        }
    }

    /** An index is made when it is first asked for, and kept up from then on. */
    private IndexTable table(Index index) {
        return indexes.computeIfAbsent(index, unused -> {
            IndexTable table = new IndexTable();
            list().forEach(object -> table.changed(object.ref(), true));
            return table;
        });
    }

    /** Returns when the oldest state that the watch has yet to deliver was learnt. */
    OptionalLong waitingSince() {
        return ahead.values().stream()
                .filter(Ahead::selected)
                .mapToLong(Ahead::since)
                .min();
    }

    /** Returns whether the watch may still show an object that has been deleted since this state. */
    boolean mayStillShow(Ref ref, String uid, String lastVersion) {
        StoredObject shown = get(ref);
        return (shown != null && shown.uid().equals(uid)) || Versions.isNewer(lastVersion, version);
    }

    /** Takes a state from a reply or from another watch. */
    void learn(StoredObject object, long now) {
        Ahead known = ahead.get(object.ref());
        String newest = known == null ? version : known.object().version();
        if (ordered && Versions.isNewer(object.version(), newest)) {
            StoredObject before = get(object.ref());
            // The metadata alone does not show whether the fields match, so until the watch tells, that stays as it
            // was.
            boolean unknown = object.kind().partial()
                    && !scope.selection().fields().terms().isEmpty();
            Ahead newer = new Ahead(object, unknown ? before != null : scope.selects(object), now);
            ahead.put(object.ref(), newer);
            oldestFirst.add(newer);
            reindex(object.ref(), before);
        }
    }

    /** Takes a watch event, and returns what it changed of the watch's own view. */
    List<Change> apply(StoredObject event, boolean deleted) {
        if (ordered && !Versions.isNewer(event.version(), version)) {
            return List.of();
        }
        Ref ref = event.ref();
        StoredObject shown = get(ref);
        // Keeping the copy that readers and the history already hold saves memory.
        StoredObject object = !deleted && shown != null && shown.version().equals(event.version()) ? shown : event;
        StoredObject before = deleted ? observed.remove(ref) : observed.put(ref, object);
        reindex(ref, shown);
        noteDeparture(ref, deleted ? event : null);
        advance(event.version());
        // A deletion carries the last state, which may show that the object was terminating.
        return deleted ? List.of(new Change(event, null)) : changes(before, object);
    }

    /** Notes that the watch has delivered everything up to a version. */
    void advance(String delivered) {
        if (ordered && !Versions.isNewer(delivered, version)) {
            return;
        }
        version = delivered;
        while (!oldestFirst.isEmpty()
                && !Versions.isNewer(oldestFirst.element().object().version(), version)) {
            Ahead passed = oldestFirst.remove();

            Ref ref = passed.object().ref();
            StoredObject before = get(ref);
            if (ahead.remove(ref, passed)) {
                reindex(ref, before);
            }
        }
    }

    /**
     * Takes a list, and returns the changes that the watch missed.
     *
     * @param reset whether to forget newer states too, because the server has gone back in time
     * @param watchable whether a watch will keep it current
     */
    List<Change> replace(List<StoredObject> items, String listVersion, boolean reset, boolean watchable) {
        ordered = watchable && Versions.isNumeric(listVersion);
        Map<Ref, StoredObject> old = observed;
        observed = new HashMap<>();
        List<Change> changes = new ArrayList<>();
        for (StoredObject item : items) {
            StoredObject before = old.get(item.ref());
            boolean same = before != null && before.isSameState(item);
            observed.put(item.ref(), same ? before : item);
            if (!same) {
                changes.addAll(changes(before, item));
            }
        }
        old.forEach((ref, before) -> {
            if (!observed.containsKey(ref)) {
                changes.add(new Change(before, null));
            }
        });
        Predicate<Ahead> passed =
                each -> reset || !ordered || !Versions.isNewer(each.object().version(), listVersion);
        for (Ahead each : ahead.values()) {
            // It was created and deleted between two lists. No event will report that, so one is made up for its owner.
            StoredObject object = each.object();
            if (passed.test(each) && each.selected() && !holds(observed, object) && !holds(old, object)) {
                changes.add(0, new Change(object, null));
            }
        }
        ahead.values().removeIf(passed);
        oldestFirst.removeIf(passed);
        indexes.clear();
        if (departed != null) {
            // The name may have come and gone again meanwhile.
            departed.clear();
        }
        version = listVersion;
        return changes;
    }

    private void noteDeparture(Ref ref, @Nullable StoredObject last) {
        if (departed != null) {
            departed.compute(ref, (same, earlier) -> last);
            if (departed.size() > MOST_DEPARTED) {
                departed.remove(departed.keySet().iterator().next());
            }
        }
    }

    private static boolean holds(Map<Ref, StoredObject> objects, StoredObject object) {
        StoredObject held = objects.get(object.ref());
        return held != null && held.uid().equals(object.uid());
    }

    private static List<Change> changes(@Nullable StoredObject before, StoredObject after) {
        return before == null || before.uid().equals(after.uid())
                ? List.of(new Change(before, after))
                : List.of(new Change(before, null), new Change(null, after));
    }

    private List<StoredObject> resolve(Collection<Ref> refs) {
        List<StoredObject> objects = new ArrayList<>(refs.size());
        for (Ref ref : refs) {
            StoredObject object = get(ref);
            if (object != null) {
                objects.add(object);
            }
        }
        return objects;
    }

    private void reindex(Ref ref, @Nullable StoredObject before) {
        StoredObject after = get(ref);
        if (before != null && after != null && before.version().equals(after.version())) {
            return;
        }
        indexes.values().forEach(table -> table.changed(ref, after != null));
    }
}
