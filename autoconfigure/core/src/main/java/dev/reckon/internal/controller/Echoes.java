package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The events that one primary's writes to other objects will cause. Such an event holds nothing new for it. */
final class Echoes {
    // An echo that never comes, because nothing watches the object, is forgotten after this time.
    private static final long LIFETIME = Duration.ofMinutes(10).toNanos();
    private static final String GONE = "gone";

    private record Key(String uid, String version) {}

    private record Expected(String from, long since) {}

    private final Map<Key, Expected> expected = new HashMap<>(2);

    void expect(WriteResult write, long now) {
        StoredObject before = write.before();
        StoredObject after = write.after();
        if (after != null && write.isChange()) {
            expected.put(
                    new Key(after.uid(), after.version()), new Expected(before == null ? "" : before.version(), now));
        } else if (before != null
                && write.verb() == Verb.DELETE
                && (write.isChange() || write.outcome() == WriteResult.Outcome.NO_OP)) {
            expected.put(new Key(before.uid(), GONE), new Expected("", now));
        }
    }

    /**
     * Returns whether a change is one of ours and nothing more. After a relist, one change can span several writes.
     *
     * @param last whether no other watch will deliver the same event
     */
    boolean isEcho(Change change, boolean last) {
        StoredObject before = change.before();
        Key gone = new Key(change.latest().uid(), GONE);
        Key written = new Key(change.latest().uid(), change.latest().version());
        Expected write = last ? expected.remove(written) : expected.get(written);
        if ((last && change.after() == null ? expected.remove(gone) : expected.get(gone)) != null) {
            return true;
        }
        // A deletion is never the echo of an update, even if it carries the version that we wrote.
        return write != null
                && change.after() != null
                && (before == null || before.version().equals(write.from()));
    }

    /** Returns whether any are left. */
    boolean expire(long now) {
        expected.values().removeIf(each -> now - each.since() > LIFETIME);
        return !expected.isEmpty();
    }

    boolean isEmpty() {
        return expected.isEmpty();
    }
}
