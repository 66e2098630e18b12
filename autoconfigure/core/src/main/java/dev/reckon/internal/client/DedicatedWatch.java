package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.codec.ReplySize;
import java.io.IOException;
import java.util.function.Consumer;
import okhttp3.Protocol;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** A watch on the official client's connection, which takes a thread for as long as it lasts. */
final class DedicatedWatch implements WatchStream {
    private final HttpTransport transport;
    private final WatchLines lines;
    private final okhttp3.Call http;
    private @Nullable Response response;

    DedicatedWatch(HttpTransport transport, WatchLines lines, okhttp3.Call http) {
        this.transport = transport;
        this.lines = lines;
        this.http = http;
    }

    @Override
    public void connect() {
        response = transport.open(lines.call(), http);
        transport.heartbeat.watchOpened(response.protocol() == Protocol.HTTP_2);
    }

    @Override
    public void follow(Consumer<Event> listener, Consumer<@Nullable Throwable> end) {
        Exception failure = null;
        try (Response open = requireNonNull(response)) {
            try {
                BufferedSource source = open.body().source();
                for (long at = endOfLine(source); at >= 0; at = endOfLine(source)) {
                    listener.accept(lines.read(source.readByteArray(at + 1)));
                }
            } catch (IOException | RuntimeException e) {
                failure = e;
                if (e instanceof IOException && !http.isCanceled()) {
                    transport.heartbeat.watchBroke();
                }
            }
            // Or closing it would wait for the rest of the stream.
            http.cancel();
        }
        end.accept(failure);
    }

    @Override
    public void cancel() {
        lines.call().optional();
        http.cancel();
    }

    /** Returns -1 at the end of the stream. */
    private static long endOfLine(BufferedSource source) throws IOException {
        long at = source.indexOf((byte) '\n', 0, ReplySize.LARGEST + 1L);
        ReplySize.check(at < 0 ? source.getBuffer().size() : at, ReplySize.LARGEST);
        return at;
    }
}
