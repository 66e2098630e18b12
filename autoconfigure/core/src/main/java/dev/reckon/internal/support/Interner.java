package dev.reckon.internal.support;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Holds equal values once, for as long as anything else refers to them. */
public final class Interner<T> {
    private final Map<T, WeakReference<T>> values = new WeakHashMap<>();

    public synchronized T intern(T value) {
        WeakReference<T> known = values.get(value);
        T same = known == null ? null : known.get();
        if (same != null) {
            return same;
        }
        values.put(value, new WeakReference<>(value));
        return value;
    }
}
