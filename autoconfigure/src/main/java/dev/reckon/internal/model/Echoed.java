package dev.reckon.internal.model;

import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Span;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Reads an object that comes twice, as the reply to a write and as its watch event, only once. Whichever comes second
 * has the same bytes, and gets the same {@link StoredObject}.
 */
public final class Echoed {
    // Weak, so that nothing outlasts the next collection.
    private static final AtomicReferenceArray<WeakReference<Echoed>> RECENT = new AtomicReferenceArray<>(64);

    private final Span json;
    private final StoredObject object;

    private Echoed(Span json, StoredObject object) {
        this.json = json;
        this.object = object;
    }

    public static StoredObject read(KindId kind, Span json) {
        int slot = (int) Digest.of(json) & (RECENT.length() - 1);
        WeakReference<Echoed> recent = RECENT.get(slot);
        Echoed first = recent == null ? null : recent.get();
        if (first != null && first.object.kind().equals(kind) && first.json.hasBytesOf(json)) {
            return first.object;
        }
        StoredObject object = StoredObject.of(kind, json);
        RECENT.set(slot, new WeakReference<>(new Echoed(json, object)));
        return object;
    }
}
