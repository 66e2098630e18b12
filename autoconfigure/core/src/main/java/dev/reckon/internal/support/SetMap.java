package dev.reckon.internal.support;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A map of sets that is small when most sets have one element. Not thread-safe. */
public final class SetMap<K, V> {
    private final Map<K, Set<V>> sets = new HashMap<>();

    public void add(K key, V value) {
        Set<V> set = sets.get(key);
        if (set == null) {
            sets.put(key, Set.of(value));
        } else if (set instanceof HashSet) {
            set.add(value);
        } else if (!set.contains(value)) {
            sets.put(key, new HashSet<>(List.of(set.iterator().next(), value)));
        }
    }

    public void remove(K key, V value) {
        Set<V> set = get(key);
        if (set.size() > 1) {
            set.remove(value);
        } else if (set.contains(value)) {
            sets.remove(key);
        }
    }

    /** Returns a live view, valid until the next change. */
    public Set<V> get(K key) {
        return sets.getOrDefault(key, Set.of());
    }

    public Set<K> keys() {
        return sets.keySet();
    }

    public boolean isEmpty() {
        return sets.isEmpty();
    }
}
