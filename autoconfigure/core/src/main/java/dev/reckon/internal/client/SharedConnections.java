package dev.reckon.internal.client;

import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The connections of the watches that have no thread. They are the JDK client's, since OkHttp can only block. */
final class SharedConnections {
    // That client opens one HTTP/2 connection, and fails past the server's limit of streams, which may be 100.
    private static final int MOST_STREAMS = 95;
    private static final int READERS = 4;

    /** One client, and so over HTTP/2 one connection. */
    static final class Connection {
        final HttpClient client;
        // Held while it has no open stream, because requests that start together would each open a socket.
        final ReentrantLock opening = new ReentrantLock();
        final AtomicInteger open = new AtomicInteger();
        private final AtomicInteger reserved = new AtomicInteger();
        private final @Nullable SSLContext tls;
        // After a silence it may be dead, which nothing would tell.
        volatile boolean retired;

        private Connection(HttpClient client, @Nullable SSLContext tls) {
            this.client = client;
            this.tls = tls;
        }

        void release() {
            reserved.decrementAndGet();
        }
    }

    final Executor readers;
    private final @Nullable TlsSockets sockets;
    private final List<Connection> connections = new ArrayList<>();

    private SharedConnections(@Nullable TlsSockets sockets, Threads threads) {
        this.sockets = sockets;
        this.readers = threads.pool("watch-reader", READERS);
    }

    /**
     * Returns null if only OkHttp can make this client's connections: through a proxy, or with a TLS set-up of its own.
     */
    static @Nullable SharedConnections of(ApiClient client, Threads threads) {
        OkHttpClient http = client.getHttpClient();
        HttpUrl url = HttpUrl.parse(client.getBasePath());
        // The official client has one of its own, which only reports progress.
        boolean own = http.networkInterceptors().stream()
                .anyMatch(each -> !each.getClass().getName().startsWith(ApiClient.class.getName()));
        if (url == null || own || Proxies.isUsedBy(client)) {
            return null;
        }
        if (!url.isHttps()) {
            return new SharedConnections(null, threads);
        }
        return http.sslSocketFactory() instanceof TlsSockets sockets
                        && sockets.checksHostName()
                        && client.isVerifyingSsl()
                ? new SharedConnections(sockets, threads)
                : null;
    }

    /** Returns a connection with room for one more stream, which must be released. */
    synchronized Connection reserve() {
        SSLContext tls = sockets == null ? null : sockets.context();
        connections.removeIf(each -> each.retired || !Objects.equals(each.tls, tls));
        Connection chosen = connections.stream()
                .filter(each -> tls == null || each.reserved.get() < MOST_STREAMS)
                .findFirst()
                .orElse(null);
        if (chosen == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().executor(readers).proxy(HttpClient.Builder.NO_PROXY);
            chosen = new Connection(
                    (tls == null ? builder.version(HttpClient.Version.HTTP_1_1) : builder.sslContext(tls)).build(),
                    tls);
            connections.add(chosen);
        }
        chosen.reserved.incrementAndGet();
        return chosen;
    }
}
