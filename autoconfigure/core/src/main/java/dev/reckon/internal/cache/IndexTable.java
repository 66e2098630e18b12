package dev.reckon.internal.cache;

import dev.reckon.Ref;
import dev.reckon.internal.support.SetMap;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * One index of one store. An object that changes is only marked here, and the next reader runs the index function on it
 * outside the store's lock, since that function is the user's and may be slow. Not thread-safe.
 */
final class IndexTable {
    private final SetMap<String, Ref> byValue = new SetMap<>();
    private final Map<Ref, Collection<String>> values = new HashMap<>();
    private Set<Ref> unindexed = new HashSet<>();

    Set<Ref> get(String value) {
        return byValue.get(value);
    }

    Set<Ref> unindexed() {
        return unindexed;
    }

    void changed(Ref ref, boolean exists) {
        Collection<String> old = values.remove(ref);
        if (old != null) {
            old.forEach(value -> byValue.remove(value, ref));
        }
        if (exists) {
            unindexed.add(ref);
        } else {
            unindexed.remove(ref);
        }
    }

    void put(Ref ref, Collection<String> found) {
        if (unindexed.remove(ref)) {
            if (!found.isEmpty()) {
                values.put(ref, found);
            }
            found.forEach(value -> byValue.add(value, ref));
            // A set that was once large stays slow to iterate.
            unindexed = unindexed.isEmpty() ? new HashSet<>() : unindexed;
        }
    }
}
