package dev.reckon.internal.json;

/** Stored objects for tests of pure logic. */
public final class Raws {
    private Raws() {}

    public static Raw of(KindId kind, String yaml) {
        return Raw.of(kind, Span.of(Trees.bytes(Codec.parseDocument(yaml))));
    }

    public static Raw of(Class<?> type, String yaml) {
        return of(KindId.of(type), yaml);
    }
}
