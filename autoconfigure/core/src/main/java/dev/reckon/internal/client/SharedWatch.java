package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.codec.ReplySize;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * A watch that takes no thread while it waits. Its request goes through the official client's interceptors, which add
 * the credentials, and is then sent on a {@linkplain SharedConnections shared connection}.
 */
final class SharedWatch implements WatchStream, Flow.Subscriber<List<ByteBuffer>> {
    private final HttpTransport transport;
    private final SharedConnections connections;
    private final WatchLines lines;
    private final okhttp3.Call http;
    private final Duration silence;
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile SharedConnections.@Nullable Connection connection;
    private volatile @Nullable Future<?> sending;
    private volatile Flow.@Nullable Publisher<List<ByteBuffer>> body;
    private volatile Flow.@Nullable Subscription subscription;
    private volatile @Nullable Consumer<@Nullable Throwable> end;
    private volatile long heardAt;
    private Consumer<Event> listener = event -> {};
    private ByteArrayOutputStream line = new ByteArrayOutputStream(0);

    /** The client must end in {@link #send}. */
    SharedWatch(
            HttpTransport transport,
            SharedConnections connections,
            WatchLines lines,
            OkHttpClient client,
            Request request,
            Duration silence) {
        this.transport = transport;
        this.connections = connections;
        this.lines = lines;
        this.silence = silence;
        this.http =
                client.newCall(request.newBuilder().tag(SharedWatch.class, this).build());
    }

    /** The last interceptor, which sends the request in OkHttp's place. */
    static Response send(Interceptor.Chain chain) throws IOException {
        return requireNonNull(chain.call().request().tag(SharedWatch.class)).exchange(chain.request());
    }

    @Override
    public void connect() {
        try {
            transport.open(lines.call(), http).close();
        } catch (ApiFailure failure) {
            if (body != null) {
                // It was cancelled just as the server accepted it, so there is a stream to close.
                http.cancel();
                follow(event -> {}, closed -> {});
            }
            throw failure;
        }
    }

    @Override
    public void follow(Consumer<Event> events, Consumer<@Nullable Throwable> onEnd) {
        listener = events;
        end = onEnd;
        heardAt = System.nanoTime();
        requireNonNull(body).subscribe(this);
        checkSilence();
    }

    @Override
    public void cancel() {
        lines.call().optional();
        http.cancel();
        Future<?> pending = sending;
        if (pending != null) {
            pending.cancel(true);
        }
        if (subscription != null) {
            finish(null);
        }
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        if (http.isCanceled() || ended.get()) {
            given.cancel();
            finish(null);
        } else {
            given.request(1);
        }
    }

    /** Locked, so that no event is delivered once the end is. */
    @Override
    public synchronized void onNext(List<ByteBuffer> buffers) {
        heardAt = System.nanoTime();
        try {
            for (ByteBuffer buffer : buffers) {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                int from = 0;
                for (int at = 0; at < bytes.length && !ended.get(); at++) {
                    if (bytes[at] == '\n') {
                        line.write(bytes, from, at - from);
                        from = at + 1;
                        byte[] whole = line.toByteArray();
                        // A new one, since thousands of watches must not each keep the room for their largest event.
                        line = new ByteArrayOutputStream(0);
                        listener.accept(lines.read(whole));
                    }
                }
                line.write(bytes, from, bytes.length - from);
                ReplySize.check(line.size(), ReplySize.LARGEST);
            }
            requireNonNull(subscription).request(1);
        } catch (IOException | RuntimeException | Error e) {
            finish(e);
        }
    }

    @Override
    public void onError(Throwable failure) {
        finish(failure);
    }

    @Override
    public void onComplete() {
        finish(null);
    }

    private Response exchange(Request request) throws IOException {
        HttpRequest.Builder copy = HttpRequest.newBuilder(request.url().uri());
        request.headers().toMultimap().forEach((name, values) -> values.forEach(value -> copy.header(name, value)));
        SharedConnections.Connection chosen = connections.reserve();
        boolean first = chosen.open.get() == 0;
        if (first) {
            chosen.opening.lock();
        }
        try {
            if (chosen.retired || http.isCanceled()) {
                throw new IOException("the connection has been given up");
            }
            HttpResponse<Flow.Publisher<List<ByteBuffer>>> reply =
                    await(chosen.client.sendAsync(copy.build(), HttpResponse.BodyHandlers.ofPublisher()), chosen);

            if (reply.statusCode() == 200) {
                chosen.open.incrementAndGet();
                connection = chosen;
                body = reply.body();
            }
            Response.Builder response = new Response.Builder()
                    .request(request)
                    .protocol(Protocol.HTTP_2)
                    .code(reply.statusCode())
                    .message("");
            reply.headers().firstValue("Retry-After").ifPresent(value -> response.header("Retry-After", value));
            return response.body(ResponseBody.create(body != null ? new byte[0] : refusal(reply.body(), chosen), null))
                    .build();
        } finally {
            if (first) {
                chosen.opening.unlock();
            }
            if (connection == null) {
                chosen.release();
            }
        }
    }

    /** It is read on another thread, so that the time limit holds and a cancellation ends it. */
    private byte[] refusal(Flow.Publisher<List<ByteBuffer>> reply, SharedConnections.Connection on) throws IOException {
        HttpResponse.BodySubscriber<InputStream> subscriber = HttpResponse.BodySubscribers.ofInputStream();
        reply.subscribe(subscriber);
        try (InputStream stream = subscriber.getBody().toCompletableFuture().join()) {
            FutureTask<byte[]> reading = new FutureTask<>(() -> ReplySize.read(stream));
            Thread reader = new Thread(reading, "reckon-refusal");
            reader.setDaemon(true);
            reader.start();
            return await(reading, on);
        }
    }

    private <T> T await(Future<T> reply, SharedConnections.Connection on) throws IOException {
        sending = reply;
        try {
            return reply.get(silence.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (TimeoutException e) {
            on.retired = true;
            reply.cancel(true);
            throw new InterruptedIOException("timeout");
        } catch (CancellationException | InterruptedException e) {
            reply.cancel(true);
            throw new IOException("cancelled", e);
        } finally {
            sending = null;
        }
    }

    private void checkSilence() {
        long left = silence.toNanos() - (System.nanoTime() - heardAt);
        if (ended.get()) {
            return;
        }
        if (left > 0) {
            CompletableFuture.delayedExecutor(left, TimeUnit.NANOSECONDS, connections.readers)
                    .execute(this::checkSilence);
        } else {
            requireNonNull(connection).retired = true;
            finish(new InterruptedIOException("timeout"));
        }
    }

    private void finish(@Nullable Throwable failure) {
        if (ended.compareAndSet(false, true)) {
            // On a reader's thread, as whoever cancels may hold a lock that the listener needs.
            connections.readers.execute(() -> {
                Flow.Subscription open = subscription;
                if (open != null) {
                    open.cancel();
                }
                requireNonNull(connection).open.decrementAndGet();
                requireNonNull(connection).release();
                synchronized (this) {
                    requireNonNull(end).accept(failure);
                }
            });
        }
    }
}
