package dev.reckon.internal.observe;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.support.TokenBucket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends Events from a thread of its own. When it cannot keep up or is refused, it drops them, and no pass notices. */
public final class EventSink {
    private static final Logger LOG = LoggerFactory.getLogger(EventSink.class);

    private static final int MOST = 1000;
    private static final long REPEAT_EVERY = Duration.ofSeconds(10).toNanos();

    private record Notice(
            String reconciler, KindId kind, Ref ref, String uid, boolean warning, String reason, String message) {}

    private static final class Series {
        final Ref event;
        int count;
        long sentAt;
        boolean stored;

        Series(Ref event) {
            this.event = event;
        }
    }

    private final ApiTransport transport;
    private final Clocks clocks;
    private final boolean enabled;
    private final BlockingQueue<Notice> pending = new ArrayBlockingQueue<>(MOST);
    private final Map<Notice, Series> series = new LinkedHashMap<>(16, 0.75f, true);
    // By UID and reason.
    private final Map<String, TokenBucket> allowances = new LinkedHashMap<>(16, 0.75f, true);
    // All objects together may have the counts of 4 Events raised at once, and then of one more every 5 seconds.
    private final TokenBucket repeats = new TokenBucket(1 / 5.0, 4);
    private volatile boolean stopped;
    private @Nullable Thread thread;
    private boolean warned;

    public EventSink(ApiTransport transport, Clocks clocks, boolean enabled) {
        this.transport = transport;
        this.clocks = clocks;
        this.enabled = enabled;
    }

    /** Returns the recorder of one reconciler. */
    public EventRecorder of(String reconciler) {
        return (subject, warning, reason, message) -> raise(reconciler, subject, warning, reason, message);
    }

    private void raise(String reconciler, StoredObject subject, boolean warning, String reason, String message) {
        if (enabled
                && !pending.offer(new Notice(
                        reconciler, subject.kind(), subject.ref(), subject.uid(), warning, reason, message))) {
            LOG.debug("Too many Events are waiting, so one for {} is dropped.", subject);
        }
    }

    public void start(Threads threads, Fence fence) {
        thread = threads.start("events", () -> {
            try {
                while (!stopped) {
                    send(pending.take(), fence);
                }
            } catch (InterruptedException e) {
                LOG.debug("Stopped with {} Events unsent.", pending.size());
            }
        });
    }

    public void stop() {
        stopped = true;
        if (thread != null) {
            thread.interrupt();
        }
    }

    private void send(Notice notice, Fence fence) {
        Series known = series.get(notice);
        if (known == null) {
            if (!spend(notice.uid() + notice.reason())) {
                return;
            }
            known = new Series(nameFor(notice.ref()));
            series.put(notice, known);
            trim(series);
        }
        if (++known.count > 1 && (clocks.nanos() - known.sentAt < REPEAT_EVERY || !repeats.tryTake(clocks.nanos()))) {
            return;
        }
        known.sentAt = clocks.nanos();
        JsonObject body = Trees.of("lastTimestamp", clocks.timestamp());
        body.addProperty("count", known.count);
        try {
            Call call = known.stored
                    ? Call.patch(Resource.EVENTS, known.event, body)
                    : Call.create(Resource.EVENTS, known.event, describe(notice, known.event, body));
            transport.send(call.optional().behind(fence));
            known.stored = true;
        } catch (ClusterException failure) {
            // An Event expires after an hour, and one whose reply was lost is there already.
            known.stored = failure.code() == 409 || (known.stored && failure.code() != 404);
            if (failure instanceof ApiFailure api && api.is(ApiFailure.Meaning.DENIED) && !warned) {
                warned = true;
                LOG.warn("{} Until then, no Events are raised.", failure.getMessage());
            }
            LOG.debug("Cannot raise an Event for {}: {}", notice.ref(), failure.getMessage());
        }
    }

    private boolean spend(String subject) {
        // One object may have 25 different Events of one reason at once, and then one more every 30 seconds.
        TokenBucket allowance = allowances.computeIfAbsent(subject, unused -> new TokenBucket(1 / 30.0, 25));
        trim(allowances);
        return allowance.tryTake(clocks.nanos());
    }

    private static void trim(Map<?, ?> leastRecentFirst) {
        if (leastRecentFirst.size() > MOST) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
    }

    private static Ref nameFor(Ref subject) {
        String stem = subject.name()
                .substring(0, Math.min(200, subject.name().length()))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]", "-")
                .replaceAll("^-+|-+$", "");
        String name = (stem.isEmpty() ? "event" : stem) + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong());
        return new Ref(subject.namespace().isEmpty() ? "default" : subject.namespace(), name);
    }

    private static JsonObject describe(Notice notice, Ref name, JsonObject event) {
        Ref ref = notice.ref();
        event.add("metadata", Trees.of("name", name.name(), "namespace", name.namespace()));
        event.add(
                "involvedObject",
                Trees.of(
                        "apiVersion",
                        notice.kind().apiVersion(),
                        "kind",
                        notice.kind().name(),
                        "namespace",
                        ref.namespace(),
                        "name",
                        ref.name(),
                        "uid",
                        notice.uid()));
        event.add("source", Trees.of("component", Marks.manager(notice.reconciler())));
        event.add("firstTimestamp", event.get("lastTimestamp"));
        event.addProperty("type", notice.warning() ? "Warning" : "Normal");
        event.addProperty("reason", notice.reason());
        event.addProperty("message", notice.message());
        return event;
    }
}
