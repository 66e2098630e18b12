package dev.reckon.internal.model;

import dev.reckon.internal.codec.Span;

/**
 * Reads an object that comes twice, as the reply to a write and as its watch event, only once. Whichever comes second
 * has the same bytes, and gets the same {@link StoredObject}.
 */
public final class Echoed {
    private static final RecentReads<StoredObject> RECENT = new RecentReads<>();

    private Echoed() {}

    public static StoredObject read(KindId kind, Span json) {
        return RECENT.read(json, first -> first.kind().equals(kind), same -> StoredObject.of(kind, same));
    }
}
