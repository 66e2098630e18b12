package dev.reckon.internal.control;

import dev.reckon.Ref;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.ledger.Book;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The primaries that one reconciler knows, by name and by UID. Guarded by the dispatcher's lock. */
final class Census {
    private final Book book;
    private final Map<Ref, Tracked> byRef = new HashMap<>();
    private final Map<String, Tracked> byUid = new HashMap<>();

    Census(Book book) {
        this.book = book;
    }

    @Nullable
    Tracked named(Ref ref) {
        return byRef.get(ref);
    }

    @Nullable
    Tracked withUid(@Nullable String uid) {
        return byUid.get(uid);
    }

    List<Tracked> all() {
        return List.copyOf(byRef.values());
    }

    Tracked add(Raw primary) {
        Tracked tracked = new Tracked(primary, book.open(primary));
        byRef.put(tracked.ref, tracked);
        byUid.put(tracked.uid, tracked);
        return tracked;
    }

    void remove(Tracked tracked) {
        tracked.retired = true;
        byRef.remove(tracked.ref);
        byUid.remove(tracked.uid);
        book.close(tracked.entry);
    }
}
