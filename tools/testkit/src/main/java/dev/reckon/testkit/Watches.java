package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The watches that pass through a proxy, and when their events may go on. */
final class Watches {
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Watch> open = new HashSet<>();
    private final Map<String, Duration> lags = new HashMap<>();
    private final Set<String> held = new HashSet<>();

    /** Relays a watch until either side ends it. Returns false if it was refused and the connection can go on. */
    boolean relay(ApiServer api, Request request, Map<String, String> headers, Connection client) throws IOException {
        Watch watch = new Watch(request, client);
        try (EventStream upstream = new EventStream(
                api,
                request.target(),
                headers,
                line -> watch.add(line + "\n"),
                clean -> watch.add(clean ? "" : null))) {
            if (upstream.status() != 200) {
                watch.relayRefusal(upstream.status());
                return false;
            }
            locked(() -> open.add(watch));
            request.answered(200, "");
            request.finish();
            client.startStream();
            Await.daemon("watch", watch::deliver);
            client.awaitClosed();
            return true;
        } finally {
            locked(() -> {
                open.remove(watch);
                watch.closed = true;
                watch.changed.signalAll();
            });
        }
    }

    void lag(String resource, Duration lag) {
        change(() -> lags.put(resource, lag));
    }

    void hold(String resource) {
        change(() -> held.add(resource));
    }

    void release(String resource) {
        change(() -> held.removeIf(name -> resource.equals(FaultProxy.ALL) || resource.equals(name)));
    }

    void reset() {
        change(() -> {
            lags.clear();
            held.clear();
            open.stream().filter(watch -> watch.muted).forEach(watch -> watch.client.close());
        });
    }

    void mute(String resource) {
        each(resource, watch -> watch.muted = true);
    }

    void cut(String resource) {
        each(resource, watch -> {
            watch.client.close();
            open.remove(watch);
        });
    }

    void expire(String resource) {
        each(resource, watch -> {
            watch.pending.clear();
            watch.pending.add(new Piece("{\"type\":\"ERROR\",\"object\":" + FaultRule.status(410) + "}\n", 0));
            watch.pending.add(new Piece("", 0));
            watch.expired = true;
            watch.changed.signalAll();
            open.remove(watch);
        });
    }

    List<Request> open(String resource) {
        lock.lock();
        try {
            return matching(resource).stream().map(watch -> watch.request).toList();
        } finally {
            lock.unlock();
        }
    }

    /** Whether an event is late, but still to come without anyone's help. */
    boolean isDelivering() {
        lock.lock();
        try {
            return open.stream().anyMatch(watch -> !watch.pending.isEmpty() && watch.delay() != Long.MAX_VALUE);
        } finally {
            lock.unlock();
        }
    }

    private List<Watch> matching(String resource) {
        return open.stream()
                .filter(watch -> resource.equals(FaultProxy.ALL) || resource.equals(watch.request.resource()))
                .toList();
    }

    private void each(String resource, Consumer<Watch> action) {
        locked(() -> matching(resource).forEach(action));
    }

    private void change(Runnable change) {
        locked(() -> {
            change.run();
            open.forEach(watch -> watch.changed.signalAll());
        });
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    /** Empty text is the stream's orderly end, and null a broken one. */
    private record Piece(@Nullable String text, long arrived) {}

    private final class Watch {
        private final Request request;
        private final Connection client;
        private final Deque<Piece> pending = new ArrayDeque<>();
        private final Condition changed = lock.newCondition();
        private boolean muted;
        private boolean expired;
        private boolean closed;

        Watch(Request request, Connection client) {
            this.request = request;
            this.client = client;
        }

        void add(@Nullable String text) {
            locked(() -> {
                if (!muted && !expired) {
                    pending.add(new Piece(text, System.nanoTime()));
                    changed.signalAll();
                }
            });
        }

        void deliver() {
            try (client) {
                for (String text = next(true); text != null; text = text.isEmpty() ? null : next(true)) {
                    client.chunk(text);
                }
            } catch (IOException ignored) {
                // The client has gone, which ends the relay.
            }
        }

        void relayRefusal(int status) throws IOException {
            StringBuilder body = new StringBuilder();
            for (String text = next(false); text != null && !text.isEmpty(); text = next(false)) {
                body.append(text);
            }
            request.answered(status, body.toString());
            Json seconds = request.reply().at("details.retryAfterSeconds");
            client.reply(
                    status,
                    seconds.exists() ? Map.of("Retry-After", seconds.text("")) : Map.of(),
                    body.toString().getBytes(UTF_8));
        }

        private @Nullable String next(boolean withFaults) {
            lock.lock();
            try {
                while (!closed) {
                    long delay = pending.isEmpty() ? Long.MAX_VALUE : withFaults ? delay() : 0;
                    if (delay <= 0) {
                        return pending.remove().text();
                    }
                    changed.awaitNanos(Math.min(delay, TimeUnit.HOURS.toNanos(1)));
                }
                return null;
            } catch (InterruptedException e) {
                throw Await.interrupted(e);
            } finally {
                lock.unlock();
            }
        }

        private long delay() {
            if (expired) {
                return 0;
            }
            if (muted || held.contains(request.resource()) || held.contains(FaultProxy.ALL)) {
                return Long.MAX_VALUE;
            }
            Duration lag = lags.getOrDefault(request.resource(), lags.getOrDefault(FaultProxy.ALL, Duration.ZERO));
            return pending.element().arrived() + lag.toNanos() - System.nanoTime();
        }
    }
}
