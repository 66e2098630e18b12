package dev.reckon.internal.model;

import dev.reckon.internal.codec.Span;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Predicate;

/** What was lately read from some JSON, so that the same bytes are not read again a moment later. */
final class RecentReads<T> {
    private record Read<T>(Span json, T value) {}

    // Weak, so that nothing outlasts the next collection.
    private final AtomicReferenceArray<WeakReference<Read<T>>> slots = new AtomicReferenceArray<>(64);

    /** Returns the value that these very bytes gave, if it is still known and fits, and else reads them. */
    T read(Span json, Predicate<T> fits, Function<Span, T> reader) {
        int slot = json.checksum() & (slots.length() - 1);
        WeakReference<Read<T>> recent = slots.get(slot);
        Read<T> first = recent == null ? null : recent.get();
        if (first != null && first.json().hasBytesOf(json) && fits.test(first.value())) {
            return first.value();
        }
        T value = reader.apply(json);
        slots.set(slot, new WeakReference<>(new Read<>(json, value)));
        return value;
    }
}
