package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A line in which groups take turns, and each is served in order. So a flood in one delays another by one turn. */
final class FairLine<T> {
    private final Function<T, Object> groupOf;
    // The group whose turn it is comes first.
    private final Map<Object, Set<T>> groups = new LinkedHashMap<>();
    private int size;

    FairLine(Function<T, Object> groupOf) {
        this.groupOf = groupOf;
    }

    /** One that is in the line already keeps its place. */
    void add(T element) {
        size += groups.computeIfAbsent(groupOf.apply(element), unused -> new LinkedHashSet<>())
                        .add(element)
                ? 1
                : 0;
    }

    void remove(T element) {
        Set<T> group = groups.get(groupOf.apply(element));
        if (group != null && group.remove(element)) {
            size--;
            if (group.isEmpty()) {
                groups.remove(groupOf.apply(element));
            }
        }
    }

    /** Takes the next out of a line that is not empty. */
    T take() {
        Object turn = groups.keySet().iterator().next();
        Set<T> group = requireNonNull(groups.remove(turn));
        groups.put(turn, group);
        T first = group.iterator().next();
        remove(first);
        return first;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }
}
