package dev.reckon.internal.cluster;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps many writes that one quota or policy refuses from being sent again and again. While more than a few are refused
 * for the same cause, one of them is tried every other second, and the others get their last answer. Once one gets
 * through, all are sent.
 */
public final class SharedRefusals {
    private static final int FEW = 4;
    private static final long PROBE_EVERY = Duration.ofSeconds(2).toNanos();
    // Longer than any retry of a refused write, so only those that are no longer wanted lapse.
    private static final long LAPSES_AFTER = Duration.ofMinutes(1).toNanos();

    private record Cause(KindId kind, String namespace, String text) {}

    private static final class Group {
        // Held during a probe, whose answer the others then share.
        final ReentrantLock probe = new ReentrantLock();
        final AtomicInteger size = new AtomicInteger();
        // 0 from when one has got through until the next refusal.
        volatile long closedUntil;
    }

    private record Refused(Cause cause, Group group, ApiFailure failure, long askedAt) {}

    private final Clocks clocks;
    private final Map<Cause, Group> groups = new HashMap<>();
    // By the digest of the request, the least recently asked first.
    private final Map<Long, Refused> refused = new LinkedHashMap<>();

    SharedRefusals(Clocks clocks) {
        this.clocks = clocks;
    }

    /** Sends a write, or throws its last refusal. The body must tell it from any other. */
    StoredObject send(KindId kind, Ref ref, JsonObject body, Fence fence, Supplier<StoredObject> write) {
        long digest = Digest.of(body);
        Refused known = recall(digest);
        boolean probes = known != null && known.group().size.get() > FEW && !fence.insists() && awaitTurn(known);
        try {
            StoredObject stored = write.get();
            if (known != null) {
                known.group().closedUntil = 0;
                forget(digest);
            }
            return stored;
        } catch (ApiFailure failure) {
            if (failure.code() != 403 || !failure.is(ApiFailure.Meaning.OTHER)) {
                forget(digest);
                throw failure;
            }
            throw note(digest, new Cause(kind, ref.namespace(), failure.sharedCause()), failure);
        } finally {
            if (probes) {
                requireNonNull(known).group().probe.unlock();
            }
        }
    }

    /** Returns whether the caller is the probe and holds its lock. It throws if it is too soon for one. */
    private boolean awaitTurn(Refused known) {
        Group group = known.group();
        Fence.lock(group.probe);
        boolean probes = group.closedUntil != 0 && clocks.timerNanos() >= group.closedUntil;
        if (!probes) {
            boolean closed = group.closedUntil != 0;
            group.probe.unlock();
            if (closed) {
                throw known.failure();
            }
        }
        return probes;
    }

    private synchronized @Nullable Refused recall(long digest) {
        long now = clocks.timerNanos();
        while (!refused.isEmpty() && now - refused.values().iterator().next().askedAt() > LAPSES_AFTER) {
            forget(refused.keySet().iterator().next());
        }
        Refused known = refused.remove(digest);
        if (known != null) {
            refused.put(digest, new Refused(known.cause(), known.group(), known.failure(), now));
        }
        return known;
    }

    /** Returns the failure to report: the earlier one if the cause is the same, so that no status has to be written. */
    private synchronized ApiFailure note(long digest, Cause cause, ApiFailure failure) {
        Refused known = refused.get(digest);
        if (known != null) {
            known.group().closedUntil = clocks.timerNanos() + PROBE_EVERY;
        }
        if (known != null && known.cause().equals(cause)) {
            return known.failure();
        }
        forget(digest);
        Group group = groups.computeIfAbsent(cause, unused -> new Group());
        group.size.incrementAndGet();
        group.closedUntil = clocks.timerNanos() + PROBE_EVERY;
        refused.put(digest, new Refused(cause, group, failure, clocks.timerNanos()));
        return failure;
    }

    private synchronized void forget(long digest) {
        Refused known = refused.remove(digest);
        if (known != null) {
            if (known.group().size.decrementAndGet() == 0) {
                groups.remove(known.cause());
            }
        }
    }
}
