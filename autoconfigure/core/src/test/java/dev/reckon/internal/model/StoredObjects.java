package dev.reckon.internal.model;

import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;

/** Stored objects for tests of pure logic. */
public final class StoredObjects {
    private StoredObjects() {}

    public static StoredObject of(KindId kind, String yaml) {
        return StoredObject.of(kind, Span.of(Trees.bytes(Documents.parse(yaml))));
    }

    public static StoredObject of(Class<?> type, String yaml) {
        return of(KindId.of(type), yaml);
    }
}
