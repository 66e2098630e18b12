package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the recent writes of all reconcilers of an application, so that an event can be traced to the pass that
 * caused it. It also paces all slowed loops to one write a second between them.
 */
public final class OwnWrites {
    private static final long LIFETIME = Duration.ofSeconds(30).toNanos();
    private static final int MOST = 4096;
    private static final long PER_WRITE = Duration.ofMillis(1100).toNanos();

    /** The primary whose pass made a write, and how much of its {@link LoopBudget} it had spent by then. */
    record Author(ObjectKey primary, int spent) {}

    private record Sent(Author author, long at) {}

    // By a digest of the object and the version that was replaced.
    private final Map<Long, Sent> sent = new LinkedHashMap<>();
    private long lastSlot;

    /** Notes a write, in the terms of {@link Fence#writing}. */
    synchronized void sending(ObjectKey object, @Nullable String from, Author author, long now) {
        long step = digest(object, from);
        sent.remove(step);
        sent.put(step, new Sent(author, now));
        expire(now);
    }

    synchronized void expire(long now) {
        Iterator<Sent> oldestFirst = sent.values().iterator();
        while (oldestFirst.hasNext() && (now - oldestFirst.next().at() > LIFETIME || sent.size() > MOST)) {
            oldestFirst.remove();
        }
    }

    /** Returns the pass that made a change, or null if someone else did. */
    synchronized @Nullable Author authorOf(Change change) {
        StoredObject before = change.before();
        boolean deletion = change.after() == null
                || (before != null && before.isDeleting() != change.latest().isDeleting());
        Sent write = sent.get(digest(change.latest().key(), deletion ? null : before == null ? "" : before.version()));
        return write == null ? null : write.author();
    }

    /** Returns when a pass of a loop may make so many writes. */
    synchronized long nextSlot(int writes, long now) {
        lastSlot = Math.max(lastSlot, now) + writes * PER_WRITE;
        return lastSlot;
    }

    private static long digest(ObjectKey object, @Nullable String from) {
        return Digest.of(String.join(
                "/", object.group(), object.kind(), object.namespace(), object.name(), from == null ? "-" : from));
    }
}
